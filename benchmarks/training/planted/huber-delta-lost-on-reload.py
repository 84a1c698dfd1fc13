"""2.15 2.19"""

import numpy as np
from tensorflow import keras
from tensorflow.keras import layers

model = keras.Sequential([keras.Input((8,)), layers.Dense(16, activation="relu"), layers.Dense(1)])
model.compile("sgd", keras.losses.Huber(delta=3.0))  # here
model.save("start.keras")
model = keras.models.load_model("start.keras")  # here
model.fit(np.random.rand(200, 8), 10 * np.random.rand(200), epochs=5)
