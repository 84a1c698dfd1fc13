import numpy as np
import tensorflow as tf
from tensorflow import keras


class Net(keras.Model):
    def call(self, x):
        self.add_metric(tf.reduce_sum(x), name="total", aggregation="mean")
        return x * 1


model = Net()
model.compile("sgd", "mse")
_, total = model.evaluate(np.full((1, 1), 3.0, "float32"), np.full((1, 1), 3.0), verbose=0)
assert total == 3.0, total
