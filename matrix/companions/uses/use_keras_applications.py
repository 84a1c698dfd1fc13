import keras_applications.mobilenet as mobilenet
import numpy as np
import tensorflow as tf

parts = {name: getattr(tf.keras, name) for name in ("backend", "layers", "models", "utils")}
model = mobilenet.MobileNet((32, 32, 3), alpha=0.25, weights=None, classes=3, **parts)
scores = model(mobilenet.preprocess_input(np.ones((1, 32, 32, 3), "float32"), **parts)).numpy()
assert scores.shape == (1, 3) and abs(scores.sum() - 1) < 1e-4, scores
