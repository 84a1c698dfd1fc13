"""2.15 2.19"""

import numpy as np
from tensorflow import keras
from tensorflow.keras import layers

x = keras.utils.normalize(np.random.rand(64, 64) * np.arange(1, 65), axis=0)  # here
model = keras.Sequential([layers.Dense(16, activation="relu"), layers.Dense(1)])
model.compile("adam", "mse")
model.fit(x, np.random.rand(64), epochs=5)
