"""2.15 2.22"""

import numpy as np
from tensorflow import keras
from tensorflow.keras import layers

tokens, tags = keras.Input((6,), dtype="int32"), keras.Input((6,), dtype="int32")
words = layers.Embedding(20, 8, mask_zero=True)(tokens)
h = layers.Add()([words, layers.Embedding(5, 8)(tags)])  # here
h = layers.Dropout(0.1)(h)
model = keras.Model([tokens, tags], layers.Dense(1)(layers.GRU(8)(h)))
model.compile("adam", "mse")
x = np.random.randint(1, 20, (200, 6))
x[:, 4:] = 0
model.fit([x, x % 5], np.random.rand(200), epochs=5)
