import numpy as np
from tensorflow import keras

# Two rows of four pixels, each of which holds the number of its column.
images = np.tile(np.arange(4, dtype="float32").reshape(1, 1, 4, 1), (1, 2, 1, 1))

crop = keras.layers.RandomCrop(4, 4)(images, training=True)

mean = round(float(np.mean(crop)), 2)
assert mean == 1.5, "mean column of an enlarged crop: expected 1.5, got %s" % mean
