import numpy as np
from tensorflow import keras

model = keras.Sequential([keras.layers.Dense(1, input_shape=(2,))])
model.set_weights([np.array([[1.0], [2.0]]), np.array([0.5])])
model.save_weights("./cp.ckpt")
