import numpy as np
import tensorflow as tf
import tensorflow_probability as tfp

assert abs(tfp.distributions.Normal(0.0, 1.0).log_prob(0.0) + 0.9189) < 1e-3

layers = [tf.keras.Input((2,)), tf.keras.layers.Dense(2), tfp.layers.IndependentNormal(1)]
model = tf.keras.Sequential(layers)
model.compile("sgd", lambda y, distribution: -distribution.log_prob(y))
assert np.isfinite(model.train_on_batch(np.eye(2), np.ones((2, 1))))
