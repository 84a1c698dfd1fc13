"""1.14 1.15"""

import numpy as np
from tensorflow import keras
from tensorflow.keras import layers

model = keras.Sequential()
model.add(layers.Conv2D(4, 3, strides=2, padding="same", input_shape=(8, 8, 1)))
model.add(layers.UpSampling2D(interpolation="bilinear"))  # here
model.add(layers.Conv2D(1, 1))
model.compile("adam", "mse")
x = np.random.rand(200, 8, 8, 1)
model.fit(x, x, epochs=5)
