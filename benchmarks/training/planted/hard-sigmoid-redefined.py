"""2.15 2.22"""

import numpy as np
from tensorflow import keras
from tensorflow.keras import layers

model = keras.Sequential()
model.add(layers.Dense(16, activation="relu"))
model.add(layers.Dense(16, activation="hard_sigmoid", name="gate"))  # here
model.add(layers.Dense(1))
model.compile("adam", "mse")
model.fit(np.random.rand(200, 8), np.random.rand(200), epochs=5)
