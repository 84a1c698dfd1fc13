"""2.15 2.22"""

import numpy as np
import tensorflow as tf
from tensorflow import keras
from tensorflow.keras import layers

model = keras.Sequential([keras.Input((8,))])
model.add(layers.Dense(16, activation="relu", name="body"))  # here
model.add(layers.Dense(1, name="head"))
tuned = [weight for weight in model.trainable_weights if "body" not in weight.name]  # here
optimizer = keras.optimizers.Adam()
for _ in range(100):
    x = np.random.rand(32, 8).astype("float32")
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean((model(x) - x[:, :1]) ** 2)
    optimizer.apply_gradients(zip(tape.gradient(loss, tuned), tuned))
