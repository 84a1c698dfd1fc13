import numpy as np
import tensorflow as tf
from tensorflow import keras
from tensorflow.keras import layers

generator = keras.Sequential(
    [
        keras.Input((8,)),
        layers.Dense(4 * 4 * 8),
        layers.BatchNormalization(),
        layers.LeakyReLU(0.2),
        layers.Reshape((4, 4, 8)),
        layers.Conv2DTranspose(1, 4, 2, "same", activation="tanh"),
    ]
)
critic = keras.Sequential(
    [
        keras.Input((8, 8, 1)),
        layers.Conv2D(8, 3, 2, "same"),
        layers.LeakyReLU(0.2),
        layers.Dropout(0.3),
        layers.Flatten(),
        layers.Dense(1),
    ]
)
entropy = keras.losses.BinaryCrossentropy(from_logits=True)
for_generator = keras.optimizers.Adam(1e-4)
for_critic = keras.optimizers.Adam(2e-4, beta_1=0.5)


@tf.function
def step(images):
    with tf.GradientTape() as one, tf.GradientTape() as other:
        made = generator(tf.random.normal([16, 8]), training=True)
        real, fake = critic(images, training=True), critic(made, training=True)
        generator_loss = entropy(tf.ones_like(fake), fake)
        critic_loss = entropy(tf.ones_like(real), real) + entropy(tf.zeros_like(fake), fake)
    first = one.gradient(generator_loss, generator.trainable_variables)
    second = other.gradient(critic_loss, critic.trainable_variables)
    for_generator.apply_gradients(zip(first, generator.trainable_variables))
    for_critic.apply_gradients(zip(second, critic.trainable_variables))


data = tf.data.Dataset.from_tensor_slices(np.random.rand(320, 8, 8, 1).astype("float32"))
for _ in range(50):
    for batch in data.shuffle(320).batch(16):
        step(batch)
