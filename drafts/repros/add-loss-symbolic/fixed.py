import numpy as np
from tensorflow import keras


class Penalty(keras.layers.Layer):
    def call(self, x):
        self.add_loss(x[0, 0] ** 2)
        return x


inputs = keras.Input((1,))
code = keras.layers.Dense(1, kernel_initializer="ones")(inputs)
model = keras.Model(inputs, Penalty()(code))
model.compile("sgd", "mse")
loss = float(model.train_on_batch(np.full((1, 1), 3.0), np.full((1, 1), 3.0)))
assert loss == 9.0, loss
