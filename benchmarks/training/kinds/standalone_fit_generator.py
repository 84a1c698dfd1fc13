"""tf1.14.0-keras2.2.5-py3.7 2.10"""

import keras
import numpy as np
from keras import layers


def batches():
    while True:
        yield np.random.rand(16, 8), np.random.rand(16, 1)


model = keras.models.Sequential(
    [layers.Dense(8, activation="relu", input_shape=(8,)), layers.Dense(1)]
)
model.compile("adam", "mse", metrics=["mae"])
model.fit_generator(batches(), steps_per_epoch=100, epochs=5)
