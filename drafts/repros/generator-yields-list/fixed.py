import numpy as np
from tensorflow import keras


class Pairs(keras.utils.Sequence):
    def __len__(self):
        return 1

    def __getitem__(self, index):
        return (np.ones((1, 1)), np.ones((1, 1))), np.zeros((1, 1))


left, right = keras.Input((1,)), keras.Input((1,))
model = keras.Model([left, right], keras.layers.add([left, right]))
model.compile("sgd", "mse")
loss = model.evaluate(Pairs(), verbose=0)
assert loss == 4.0, loss
