"""2.15 2.22"""

import numpy as np
import tensorflow as tf
from tensorflow import keras
from tensorflow.keras import layers


class Scale(layers.Layer):
    def __init__(self):
        super().__init__()
        self.factor = tf.Variable(1.0, name="factor")  # here

    def call(self, x):
        return self.factor * x


model = keras.Sequential([layers.Dense(16, activation="relu"), Scale(), layers.Dense(1)])
model.compile("adam", "mse")
model.fit(np.random.rand(200, 8), np.random.rand(200), epochs=5)
