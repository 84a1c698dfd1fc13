import numpy as np
import tensorflow as tf
from tensorflow import keras


@keras.utils.register_keras_serializable()
class Square(keras.layers.Layer):
    def call(self, x):
        return tf.square(x)


inputs = keras.Input((1,))
square = Square()
keras.Model(inputs, square(inputs)).save("model.keras")

model = keras.models.load_model("model.keras", safe_mode=False)
result = model(np.full((1, 1), 3.0, "float32")).numpy().tolist()
assert result == [[9.0]], result
