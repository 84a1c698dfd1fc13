import numpy as np
from tensorflow import keras

volume = keras.ops.zeros((1, 1, 1, 1, 2))  # two wide, and there are two filters
bias = np.array([1.0, 2.0], "float32")

layer = keras.layers.Conv3D(2, 1, data_format="channels_first", use_bias=False)
output = layer(volume) + bias.reshape(1, 2, 1, 1, 1)

row = np.ravel(output[0, 0]).tolist()
assert row == [1.0, 1.0], (
    "first filter of a channels_first convolution: expected [1.0, 1.0], got %s" % row
)
