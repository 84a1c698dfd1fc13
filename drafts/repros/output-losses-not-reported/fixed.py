import numpy as np
from tensorflow import keras

inputs = keras.layers.Input((1,))
outputs = [keras.layers.Activation("relu", name=name)(inputs) for name in "ab"]
model = keras.models.Model(inputs, outputs)
model.compile("sgd", ["mse", "mse"], loss_weights=[1.0, 10.0], metrics=[["mse"], ["mse"]])
scores = model.evaluate(np.ones((1, 1)), [np.full((1, 1), 2.0), np.full((1, 1), 3.0)], verbose=0)
losses = np.ravel(scores).tolist()
assert 4.0 in losses, "loss of the second output: expected 4.0 among them, got %s" % losses
