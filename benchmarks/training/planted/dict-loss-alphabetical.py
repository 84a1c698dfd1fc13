"""2.15 2.17"""

import numpy as np
from tensorflow import keras
from tensorflow.keras import layers

inputs = keras.Input((5,))
h = layers.Dense(8, activation="relu")(inputs)
model = keras.Model(inputs, [layers.Dense(1, name="price")(h), layers.Dense(1, name="age")(h)])
model.compile("adam", loss={"price": "mse", "age": "mae"})  # here
model.fit(np.random.rand(200, 5), [np.random.rand(200, 1) * 5, np.random.rand(200, 1)], epochs=5)
