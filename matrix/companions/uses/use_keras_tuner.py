import keras_tuner
import numpy as np
import tensorflow as tf


def build(hp):
    model = tf.keras.Sequential([tf.keras.layers.Dense(hp.Int("units", 1, 2))])
    model.compile("sgd", "mse")
    return model


tuner = keras_tuner.RandomSearch(
    build, objective="loss", max_trials=1, max_consecutive_failed_trials=1
)
tuner.search(np.ones((4, 2)), np.ones((4, 1)), verbose=0)
assert np.isfinite(tuner.oracle.get_best_trials(1)[0].score)
