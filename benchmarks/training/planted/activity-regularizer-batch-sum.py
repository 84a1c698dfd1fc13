"""2.15 2.19"""

import numpy as np
from tensorflow import keras
from tensorflow.keras import layers

model = keras.Sequential()
model.add(layers.Dense(16, activation="relu"))
model.add(layers.Dense(4, activity_regularizer=keras.regularizers.l1(1e-3)))  # here
model.add(layers.Dense(8))
model.compile("adam", "mse")
x = np.random.rand(200, 8)
model.fit(x, x, epochs=5)
