"""2.15 2.19"""

import numpy as np
from tensorflow import keras
from tensorflow.keras import layers

model = keras.Sequential([keras.Input((8,)), layers.Dense(16, activation="relu"), layers.Dense(1)])
model.compile("adam", "mse")
for _ in range(100):
    print(model.train_on_batch(np.random.rand(32, 8), np.random.rand(32)))  # here
