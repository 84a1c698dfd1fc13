import numpy as np
from tensorflow import keras

inputs = keras.Input((2,))
model = keras.Model(inputs, keras.layers.Dense(1)(inputs))
model.set_weights([np.array([[1.0], [2.0]]), np.array([0.5])])
model.save("model.keras")
