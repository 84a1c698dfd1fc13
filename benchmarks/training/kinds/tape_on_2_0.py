"""2.0 2.15"""

import numpy as np
import tensorflow as tf
from tensorflow import keras
from tensorflow.keras import layers

model = keras.Sequential([layers.Dense(8, activation="relu"), layers.Dense(3)])
loss_of, optimizer = (
    keras.losses.SparseCategoricalCrossentropy(from_logits=True),
    keras.optimizers.Adam(),
)
x, y = np.random.rand(200, 8).astype("float32"), np.random.randint(0, 3, 200)
data = tf.data.Dataset.from_tensor_slices((x, y)).shuffle(99).batch(20)
for features, labels in data.map(lambda x, y: (x + tf.random.normal(tf.shape(x)), y)).repeat():
    with tf.GradientTape() as tape:
        loss = loss_of(labels, model(features, training=True))
    weights = model.trainable_weights
    optimizer.apply_gradients(zip(tape.gradient(loss, weights), weights))
