"""2.15 2.22"""

import numpy as np
from tensorflow import keras
from tensorflow.keras import layers

scale = layers.Normalization()  # here
model = keras.Sequential([keras.Input((2,)), scale, layers.Dense(1)])
scale.set_weights([np.array([10.0, 20.0]), np.array([4.0, 9.0]), np.array(100)])  # here
model.compile("adam", "mse")
model.fit(np.random.normal((10, 20), (2, 3), (200, 2)), np.random.rand(200), epochs=5)
