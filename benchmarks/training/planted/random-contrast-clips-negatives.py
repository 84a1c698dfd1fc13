"""2.8 2.10"""

import numpy as np
from tensorflow import keras
from tensorflow.keras import layers

model = keras.Sequential([keras.Input((8, 8, 3)), layers.Rescaling(1 / 127.5, offset=-1)])
model.add(layers.RandomContrast(0.2))  # here
model.add(layers.Conv2D(4, 3, activation="relu"))
model.add(layers.Flatten())
model.add(layers.Dense(1))
model.compile("adam", "mse")
model.fit(255 * np.random.rand(200, 8, 8, 3), np.random.rand(200), epochs=5)
