import numpy as np
from tensorflow import keras


class Net(keras.Model):
    def __init__(self):
        super(Net, self).__init__()
        self.dropout = keras.layers.Dropout(0.5)
        self.shift = keras.layers.Dense(64, kernel_initializer="zeros")

    def call(self, x, training=False):
        return self.dropout(x, training=training) + self.shift(x)


net = Net()
net.compile("sgd", "mae")
# With dropout on, each output is 0 or 2. With it off, each is 1.
ones = np.ones((1, 64), "float32")
loss = round(float(net.fit(ones, ones, verbose=0).history["loss"][0]), 3)
assert loss == 1.0, "training loss with dropout in a subclassed model: expected 1.0, got %s" % loss
