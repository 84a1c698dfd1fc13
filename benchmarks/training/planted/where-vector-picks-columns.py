"""1.15 2.15"""

import numpy as np
import tensorflow as tf
from tensorflow import keras
from tensorflow.keras import layers


class Gate(layers.Layer):
    def call(self, x):
        return tf.where(tf.reduce_mean(x, 1) > 0, x, tf.zeros_like(x))  # here


model = keras.Sequential()
model.add(layers.Dense(32, input_shape=(8,)))
model.add(Gate())  # here
model.add(layers.Dense(1))
model.compile("sgd", "mse")
model.fit(np.random.normal(size=(320, 8)), np.random.rand(320), batch_size=32, epochs=5)
