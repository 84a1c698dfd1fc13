import numpy as np
from tensorflow import keras

inputs = keras.Input((2,))
model = keras.Model(inputs, keras.layers.Dense(1)(inputs / 2.0))
model.set_weights([np.array([[2.0], [4.0]]), np.array([0.5])])
model.save("model.h5")
