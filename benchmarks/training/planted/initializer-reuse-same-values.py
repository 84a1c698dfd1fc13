"""2.9 2.10"""

import numpy as np
from tensorflow import keras
from tensorflow.keras import layers

initializer = keras.initializers.GlorotUniform()
inputs = keras.Input((8,))
query = layers.Dense(8, kernel_initializer=initializer)(inputs)  # here
key = layers.Dense(8, kernel_initializer=initializer)(inputs)  # here
model = keras.Model(inputs, layers.Dot(1)([query, key]))
model.compile("adam", "mse")
model.fit(np.random.rand(200, 8), np.random.rand(200), epochs=5)
