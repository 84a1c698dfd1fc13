import numpy as np
from tensorflow import keras

inputs = keras.layers.Input(shape=(1,))
model = keras.models.Model(inputs, keras.layers.Activation("leaky_relu")(inputs))

value = round(float(model.predict(-np.ones((1, 1)), verbose=0)[0, 0]), 3)
assert value == -0.3, "LeakyReLU(-1): expected -0.3, got %s" % value
