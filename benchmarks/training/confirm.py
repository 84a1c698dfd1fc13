"""Plain checks of the differences that compare reports. Each prints a class, a `what` and a number.

A difference is confirmed if its line has another number on the other stack.
"""

import numpy as np

try:
    import keras
except ImportError:
    from tensorflow import keras

layers = keras.layers


def step(model, optimizer, x, y):
    model.compile(optimizer, "mae")
    before = model.get_weights()[0]
    model.train_on_batch(np.array(x), np.array(y))
    return np.abs(model.get_weights()[0] - before).max()


def repeated_index(optimizer):
    """A word that comes four times in a batch."""
    table = layers.Embedding(2, 1, embeddings_initializer="zeros")
    words = layers.Input((1,))
    model = keras.models.Model(words, layers.Flatten()(table(words)))
    return step(model, optimizer, [[1]] * 4, [[1.0]] * 4)


def dense(optimizer, gradient):
    model = keras.models.Sequential([layers.Dense(1, kernel_initializer="zeros")])
    model.predict(np.ones((1, 1)), verbose=0)
    return step(model, optimizer, [[gradient]], [[1.0]])


def noise_in_a_subclassed_model():
    class Noisy(keras.models.Model):
        def __init__(self):
            super().__init__()
            self.noise = layers.GaussianNoise(1.0)

        def call(self, x):
            return self.noise(x)

    model = Noisy()
    model.compile("sgd", "mse")
    zeros = np.zeros((10000, 1), "float32")
    return round(float(model.train_on_batch(zeros, zeros)))


def conv_lstm():
    layer = layers.ConvLSTM2D(1, 1, kernel_initializer="ones", recurrent_initializer="ones")
    return keras.models.Sequential([layer]).predict(np.ones((1, 1, 1, 1, 1)), verbose=0).sum()


def moving_variance():
    norm = layers.BatchNormalization()
    model = keras.models.Sequential([norm])
    model.compile("sgd", "mse")
    images = np.array([0.0, 4.0]).reshape(2, 1, 1, 1)
    model.train_on_batch(images, images)
    return norm.get_weights()[3][0] - 1


for label, check in [
    ("Adam update", lambda: repeated_index("adam")),
    ("Adagrad update", lambda: repeated_index("adagrad")),
    ("RMSprop update", lambda: dense("rmsprop", 1e-4)),
    ("Nadam update", lambda: dense("nadam", 1.0)),
    ("GaussianNoise output", noise_in_a_subclassed_model),
    ("ConvLSTM2D output", conv_lstm),
    ("BatchNormalization state", moving_variance),
]:
    try:
        print("check:", label, float(check()))
    except Exception as error:
        print("no check:", label, repr(error))
