import numpy as np
from tensorflow import keras

model = keras.Sequential([keras.layers.Dense(1, input_shape=(2,))])
model.load_weights("./cp.ckpt")
weights = [weight.tolist() for weight in model.get_weights()]
assert weights == [[[1.0], [2.0]], [0.5]], weights
