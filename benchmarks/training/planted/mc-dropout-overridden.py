"""2.15 2.19"""

import tensorflow as tf
from tensorflow import keras
from tensorflow.keras import layers

inputs = keras.Input((8,))
h = layers.Dense(16, activation="relu")(inputs)
h = layers.Dropout(0.5)(h, training=True)  # here
teacher = keras.Model(inputs, layers.Dense(1)(h))
student = keras.Sequential([keras.Input((8,)), layers.Dense(1)])
optimizer = keras.optimizers.Adam()
for _ in range(100):
    x = tf.random.normal((32, 8))
    sample = teacher(x, training=False)
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean((student(x, training=True) - sample) ** 2)
    weights = student.trainable_weights
    optimizer.apply_gradients(zip(tape.gradient(loss, weights), weights))
