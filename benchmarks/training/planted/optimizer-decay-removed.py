"""2.10 2.22"""

import numpy as np
from tensorflow import keras
from tensorflow.keras import layers

model = keras.Sequential([layers.Dense(16, activation="relu"), layers.Dense(1)])
optimizer = keras.optimizers.SGD(0.1, decay=1e-3)  # here
model.compile(optimizer, "mse")
model.fit(np.random.rand(200, 8), np.random.rand(200), epochs=5)
