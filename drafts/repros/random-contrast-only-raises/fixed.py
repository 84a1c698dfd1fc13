import numpy as np
from tensorflow import keras

image = np.array([100.0, 120.0], "float32").reshape(1, 2, 1)
layer = keras.layers.RandomContrast((0.2, 0.2), seed=1)
spreads = (np.ptp(np.array(layer(image, training=True))) for _ in range(20))
seen = "lower and higher" if any(spread < 19.9 for spread in spreads) else "only higher"
assert seen == "lower and higher", "random contrast: expected lower and higher, got %s" % seen
