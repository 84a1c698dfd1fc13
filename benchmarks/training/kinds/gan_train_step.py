"""2.4 2.22"""

import numpy as np
import tensorflow as tf
from tensorflow import keras
from tensorflow.keras import layers


class GAN(keras.Model):
    def __init__(self):
        super().__init__()
        self.maker = keras.Sequential([keras.Input((2,)), layers.Dense(8, "relu"), layers.Dense(4)])
        self.critic = keras.Sequential(
            [keras.Input((4,)), layers.Dense(8, "relu"), layers.Dense(1)]
        )
        self.for_maker, self.for_critic = keras.optimizers.Adam(), keras.optimizers.SGD()

    def call(self, noise):
        return self.maker(noise)

    def train_step(self, real):
        with tf.GradientTape() as tape:
            made = self.maker(tf.random.normal((16, 2)))
            with tf.GradientTape() as inner:
                inner.watch(made)
                fake = self.critic(made)
            slope = tf.norm(inner.gradient(fake, made), axis=1)
            critic_loss = tf.reduce_mean(fake - self.critic(real)) + tf.reduce_mean(
                (slope - 1) ** 2
            )
        weights = self.critic.trainable_weights
        self.for_critic.apply_gradients(zip(tape.gradient(critic_loss, weights), weights))
        with tf.GradientTape() as tape:
            maker_loss = -tf.reduce_mean(self.critic(self.maker(tf.random.normal((16, 2)))))
        weights = self.maker.trainable_weights
        self.for_maker.apply_gradients(zip(tape.gradient(maker_loss, weights), weights))
        return {"critic": critic_loss, "maker": maker_loss}


model = GAN()
model.compile()
model.fit(np.random.rand(320, 4).astype("float32"), batch_size=16, epochs=5)
