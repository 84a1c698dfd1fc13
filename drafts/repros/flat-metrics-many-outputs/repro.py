import numpy as np
from tensorflow import keras

inputs = keras.layers.Input((1,))
outputs = [keras.layers.Activation("relu", name=name)(inputs) for name in "ab"]
model = keras.models.Model(inputs, outputs)
model.compile("sgd", ["mse", "mse"], metrics=["mae"])
scores = model.evaluate(np.ones((1, 1)), [np.full((1, 1), 3.0), np.full((1, 1), 4.0)], verbose=0)
assert {2.0, 3.0} <= set(map(float, scores)), scores
