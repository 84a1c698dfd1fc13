"""2.10 2.15"""

import numpy as np
from tensorflow import keras
from tensorflow.keras import layers

model = keras.Sequential([keras.Input((8,)), layers.Dense(16, activation="relu"), layers.Dense(1)])
model.add(layers.Normalization(mean=10.0, variance=4.0, invert=True))  # here
model.compile("adam", "mse")
model.fit(np.random.rand(200, 8), np.random.normal(10, 2, 200), epochs=5)
