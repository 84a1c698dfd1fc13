"""1.15 2.1"""

import numpy as np
import tensorflow as tf
from tensorflow import keras
from tensorflow.keras import layers


class Net(keras.Model):
    def __init__(self):
        super().__init__()
        self.hidden, self.drop = layers.Dense(8, activation="relu"), layers.Dropout(0.2)
        self.classes = layers.Dense(3, activation="softmax")

    def call(self, x, training=None):
        return self.classes(self.drop(self.hidden(x), training=training))


x, y = np.random.rand(200, 8).astype("float32"), np.random.randint(0, 3, (200, 1))
model = Net()
model.compile("adam", "sparse_categorical_crossentropy", metrics=["accuracy"])
model.fit(
    tf.data.Dataset.from_tensor_slices((x, y)).shuffle(99).batch(20).repeat(), steps_per_epoch=10
)
