"""1.15 2.15"""

import numpy as np
from tensorflow import keras
from tensorflow.keras import layers

model = keras.Sequential()
model.add(layers.Embedding(20, 8, input_length=5))
model.add(layers.LSTM(8))  # here
model.add(layers.Dense(1, activation="sigmoid"))
model.compile("sgd", "binary_crossentropy")
model.fit(np.random.randint(0, 20, (200, 5)), np.random.randint(0, 2, 200), epochs=5)
