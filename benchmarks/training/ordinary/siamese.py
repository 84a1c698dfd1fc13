import numpy as np
import tensorflow as tf
from tensorflow import keras
from tensorflow.keras import layers


class Pairs(keras.utils.Sequence):
    def __len__(self):
        return 40

    def __getitem__(self, index):
        left, right = np.random.rand(2, 16, 12).astype("float32")
        return (left, right), np.random.randint(0, 2, (16, 1)).astype("float32")


def contrastive(same, distance):
    return tf.reduce_mean(same * distance**2 + (1 - same) * tf.maximum(1 - distance, 0) ** 2)


tower = keras.Sequential([layers.Dense(16, activation="tanh"), layers.Dense(4)])
left, right = keras.Input((12,)), keras.Input((12,))
distance = layers.Lambda(
    lambda pair: tf.sqrt(tf.reduce_sum((pair[0] - pair[1]) ** 2, 1, keepdims=True) + 1e-7)
)
model = keras.Model([left, right], distance([tower(left), tower(right)]))
model.compile(keras.optimizers.Adamax(), contrastive)
model.fit(Pairs(), epochs=10)
