import tensorflow as tf
from tensorflow import keras
from tensorflow.keras import layers


class Solution(keras.Model):
    def __init__(self):
        super().__init__()
        self.hidden = [layers.Dense(16, activation="tanh") for _ in range(2)]
        self.value = layers.Dense(1)

    def call(self, t):
        for layer in self.hidden:
            t = layer(t)
        return self.value(t)


model, optimizer = Solution(), keras.optimizers.Adam(1e-2)
for _ in range(3000):
    t = tf.random.uniform((64, 1), 0, 2)
    with tf.GradientTape() as tape:
        with tf.GradientTape() as inner:
            inner.watch(t)
            u = model(t)
        slope = inner.gradient(u, t)
        loss = tf.reduce_mean((slope + u) ** 2) + tf.reduce_mean((model(tf.zeros((1, 1))) - 1) ** 2)
    gradients, _ = tf.clip_by_global_norm(tape.gradient(loss, model.trainable_variables), 1.0)
    optimizer.apply_gradients(zip(gradients, model.trainable_variables))
