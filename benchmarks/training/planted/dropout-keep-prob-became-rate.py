"""1.15 2.15"""

import numpy as np
import tensorflow as tf
from tensorflow import keras
from tensorflow.keras import layers

model = keras.Sequential()
model.add(layers.Dense(16, activation="relu", input_shape=(8,)))
model.add(layers.Lambda(lambda h: tf.nn.dropout(h, 0.8)))  # here
model.add(layers.Dense(1))
model.compile("adam", "mse")
model.fit(np.random.rand(200, 8), np.random.rand(200), epochs=5)
