"""2.15 2.17"""

import numpy as np
from tensorflow import keras
from tensorflow.keras import layers

price, age = keras.Input((3,), name="price"), keras.Input((3,), name="age")
h = layers.Concatenate()([price, age])  # here
model = keras.Model([price, age], layers.Dense(1)(h))
model.compile("adam", "mse")
x = {"price": np.random.rand(200, 3), "age": np.random.rand(200, 3)}
model.fit(x, np.random.rand(200), epochs=5)  # here
