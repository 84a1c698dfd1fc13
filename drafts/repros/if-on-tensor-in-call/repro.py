import numpy as np
import tensorflow as tf
from tensorflow import keras


class Flip(keras.layers.Layer):
    def call(self, x):
        if tf.reduce_sum(x) < 0:
            x = -x
        return x


model = keras.Sequential([Flip()])
result = np.array(model.predict_on_batch(-np.ones((1, 1), "float32"))).tolist()
assert result == [[1.0]], result
