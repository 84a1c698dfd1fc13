"""2.15 2.22"""

import numpy as np
from tensorflow import keras
from tensorflow.keras import layers

critic = keras.Sequential(
    [keras.Input((4,)), layers.Dense(8, activation="relu"), layers.Dense(1, activation="sigmoid")],
    name="critic",
)  # here
critic.compile("adam", "binary_crossentropy")
critic.trainable = False  # here
generator = keras.Sequential(
    [keras.Input((2,)), layers.Dense(8, activation="relu"), layers.Dense(4)]
)
noise = keras.Input((2,))
both = keras.Model(noise, critic(generator(noise)))
both.compile("adam", "binary_crossentropy")
for _ in range(100):
    made = generator.predict(np.random.normal(size=(16, 2)), verbose=0)
    critic.train_on_batch(np.concatenate([np.random.rand(16, 4), made]), np.repeat([1.0, 0.0], 16))
    both.train_on_batch(np.random.normal(size=(16, 2)), np.ones(16))
