import numpy as np
from tensorflow import keras

dense = keras.layers.Dense(1, kernel_initializer="ones")
model = keras.Sequential([keras.Input((2, 1)), keras.layers.Masking(), dense])
model.compile("sgd", "mse", weighted_metrics=["mae"])

# The target is 1 off at the real step, and 4 off at the padded one.
x = np.array([[[1.0], [0.0]]], "float32")
y = model(x).numpy() + np.array([[[1.0], [4.0]]], "float32")
error = round(float(model.evaluate(x, y, sample_weight=np.ones((1, 2)), verbose=0)[1]), 3)
assert error == 1.0, "metric of a padded sequence: expected 1.0, got %s" % error
