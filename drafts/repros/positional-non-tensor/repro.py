import tensorflow as tf
from tensorflow import keras


class Scale(keras.layers.Layer):
    def call(self, x, times):
        return x * times


result = Scale()(tf.ones((1, 1)), 3).numpy().tolist()
assert result == [[3.0]], result
