import numpy as np
from tensorflow import keras

inputs = keras.Input((1,))
code = keras.layers.Dense(1, kernel_initializer="ones")(inputs)
model = keras.Model(inputs, code)
model.add_loss(keras.layers.Lambda(lambda x: x[0, 0] ** 2)(code))
model.compile("sgd", "mse")
loss = float(model.train_on_batch(np.full((1, 1), 3.0), np.full((1, 1), 3.0)))
assert loss == 9.0, loss
