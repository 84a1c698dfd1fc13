import numpy as np
from tensorflow import keras


class Block(keras.layers.Layer):
    def call(self, x, training=None):
        return x * 2


inputs = keras.layers.Input((1,))
model = keras.models.Model(inputs, Block()(inputs))
result = np.array(model.predict_on_batch(np.ones((1, 1), "float32"))).tolist()
assert result == [[2.0]], result
