"""2.15 2.22"""

import numpy as np
from tensorflow import keras
from tensorflow.keras import layers

keras.mixed_precision.set_global_policy("mixed_float16")
model = keras.Sequential(
    [keras.Input((8,)), layers.Dense(16, activation="relu"), layers.Dense(1, dtype="float32")]
)
model.compile("adam", "mse")
model.fit(np.random.rand(200, 8), np.random.rand(200), epochs=5)
