"""2.15 2.22"""

import numpy as np
import tensorflow as tf
from tensorflow import keras
from tensorflow.keras import layers


class Network(tf.Module):
    def __init__(self):
        super().__init__()
        self.dense = layers.Dense(1)  # here
        self.scale = tf.Variable(1.0)

    def __call__(self, x):
        return self.scale * self.dense(x)


network, optimizer = Network(), keras.optimizers.SGD(0.1)
for _ in range(100):
    x = np.random.rand(32, 8).astype("float32")
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean((network(x) - x[:, :1]) ** 2)
    weights = network.trainable_variables
    optimizer.apply_gradients(zip(tape.gradient(loss, weights), weights))
