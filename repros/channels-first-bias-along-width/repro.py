import numpy as np
from tensorflow import keras

volume = keras.ops.zeros((1, 1, 1, 1, 2))  # two wide, and there are two filters
bias = np.array([1.0, 2.0], "float32")

layer = keras.layers.Conv3D(2, 1, data_format="channels_first")
layer.build(volume.shape)
layer.bias.assign(bias)
output = layer(volume)

row = np.ravel(output[0, 0]).tolist()
assert row == [1.0, 1.0], (
    "first filter of a channels_first convolution: expected [1.0, 1.0], got %s" % row
)
