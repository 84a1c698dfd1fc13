import numpy as np
from tensorflow import keras

dense = keras.layers.Dense(1, kernel_initializer="ones")
model = keras.Sequential([keras.Input((2, 1)), keras.layers.Masking(), dense])
model.compile("sgd", keras.losses.MeanAbsoluteError(reduction="sum"))

# The target is 1 off at the real step, and 4 off at the padded one.
x = np.array([[[1.0], [0.0]]], "float32")
y = model(x).numpy() + np.array([[[1.0], [4.0]]], "float32")
loss = round(float(model.evaluate(x, y, sample_weight=np.full((1, 2), 1 / 2), verbose=0)), 3)
assert loss == 0.5, "loss of a half-padded sequence: expected 0.5, got %s" % loss
