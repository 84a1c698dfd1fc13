"""2.19 2.22"""

import numpy as np
from tensorflow import keras
from tensorflow.keras import layers

model = keras.Sequential()
model.add(layers.Dense(16, activation="relu"))
model.add(layers.Dense(4, activation=keras.activations.sparsemax))  # here
model.compile("adam", "mse")
model.fit(np.random.rand(200, 8), np.eye(4)[np.random.randint(0, 4, 200)], epochs=5)
