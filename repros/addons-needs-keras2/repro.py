import numpy as np
import tensorflow_addons as tfa

layer = tfa.layers.GroupNormalization(groups=1, epsilon=0.0)
normalized = np.array(layer(np.array([[[1.0, 3.0]]], "float32")))
assert normalized.round(3).tolist() == [[[-1.0, 1.0]]], normalized
