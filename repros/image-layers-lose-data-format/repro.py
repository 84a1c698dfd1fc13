import numpy as np
from tensorflow import keras

images = np.arange(0, 240, 10, dtype="float32").reshape(1, 2, 3, 4)
layer = keras.layers.Equalization(data_format="channels_first")
before = np.array(layer(images, training=True))
config = layer.get_config()

after = np.array(keras.layers.Equalization.from_config(config)(images, training=True))

changed = int((before != after).sum())
assert changed == 0, "pixels that reloading changes: expected 0, got %d" % changed
