"""tf2.16.2-tfkeras2.16.0-py3.11 tf2.22.1-tfkeras2.22.0-py3.13"""

import numpy as np
import tf_keras as keras

model = keras.Sequential(
    [keras.layers.Dense(8, activation="relu"), keras.layers.Dropout(0.2), keras.layers.Dense(1)]
)
model.compile("adam", "mse")
model.fit(np.random.rand(200, 8), np.random.rand(200), epochs=5)
