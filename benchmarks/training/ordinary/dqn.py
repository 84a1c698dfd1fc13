import numpy as np
from tensorflow import keras
from tensorflow.keras import layers


def network():
    return keras.Sequential(
        [keras.Input((4,)), layers.Dense(24, activation="relu"), layers.Dense(2)]
    )


online, target = network(), network()
target.set_weights(online.get_weights())
online.compile(keras.optimizers.Adam(1e-3), keras.losses.Huber())
states = np.random.normal(size=(1000, 4)).astype("float32")
for step in range(2000):
    chosen = np.random.randint(0, 999, 32)
    values = np.array(online.predict_on_batch(states[chosen]))
    future = np.max(target.predict_on_batch(states[chosen + 1]), axis=1)
    values[np.arange(32), np.random.randint(0, 2, 32)] = 1 + 0.99 * future
    online.train_on_batch(states[chosen], values)
    if step % 100 == 0:
        target.set_weights(online.get_weights())
