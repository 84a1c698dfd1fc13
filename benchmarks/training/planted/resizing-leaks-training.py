"""2.15 2.19"""

import tensorflow as tf
from tensorflow import keras
from tensorflow.keras import layers

inputs = keras.Input((8, 8, 1))
h = layers.Resizing(4, 4)(inputs)  # here
h = layers.BatchNormalization()(h)  # here
features = keras.Model(inputs, layers.Flatten()(h))
head = keras.Sequential([keras.Input((16,)), layers.Dense(1)])
optimizer = keras.optimizers.Adam()
for _ in range(100):
    x = features(5 * tf.random.uniform((32, 8, 8, 1)))  # here
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean((head(x) - 1) ** 2)
    weights = head.trainable_weights
    optimizer.apply_gradients(zip(tape.gradient(loss, weights), weights))
