"""1.15 2.15"""

import numpy as np
from tensorflow import keras
from tensorflow.keras import layers

model = keras.Sequential()
model.add(layers.Dense(16, input_shape=(8,)))
model.add(layers.BatchNormalization(trainable=False))  # here
model.add(layers.Dense(1))
model.compile("sgd", "mse")
model.fit(np.random.rand(200, 8), np.random.rand(200), epochs=5)
