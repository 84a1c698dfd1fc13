"""tf1.14.0-keras2.2.5-py3.7 2.10"""

import keras
import numpy as np
from keras import layers

critic = keras.models.Sequential(
    [layers.Dense(8, activation="relu", input_shape=(4,)), layers.Dense(1, activation="sigmoid")]
)
critic.compile("adam", "binary_crossentropy")
generator = keras.models.Sequential(
    [layers.Dense(8, activation="relu", input_shape=(2,)), layers.Dense(4)]
)
generator.compile("adam", "binary_crossentropy")
critic.trainable = False
noise = layers.Input((2,))
both = keras.models.Model(noise, critic(generator(noise)))
both.compile("adam", "binary_crossentropy")
for _ in range(1000):
    for _ in range(4):
        made = generator.predict(np.random.normal(size=(16, 2)))
        x = np.concatenate([np.random.rand(16, 4), made])
        critic.train_on_batch(x, np.repeat([1.0, 0.0], 16))
    both.train_on_batch(np.random.normal(size=(16, 2)), np.ones(16))
