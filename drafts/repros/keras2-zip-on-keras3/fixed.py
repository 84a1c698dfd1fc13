import numpy as np
from tensorflow import keras

inputs = keras.Input((2,))
model = keras.Model(inputs, keras.layers.Dense(1)(inputs))
model.load_weights("model.keras")
result = model(np.ones((1, 2), "float32")).numpy().tolist()
assert result == [[3.5]], result
