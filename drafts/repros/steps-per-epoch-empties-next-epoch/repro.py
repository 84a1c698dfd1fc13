import numpy as np
from tensorflow import keras


class Batches(keras.utils.Sequence):
    def __len__(self):
        return 3

    def __getitem__(self, index):
        return np.ones((1, 1)), np.ones((1, 1))


model = keras.Sequential([keras.layers.Dense(1, input_shape=(1,))])
model.compile("sgd", "mse")
model.fit(Batches(), steps_per_epoch=2, epochs=2, verbose=0)
steps = int(keras.backend.get_value(model.optimizer.iterations))
assert steps == 4, "steps in two epochs of two: expected 4, got %d" % steps
