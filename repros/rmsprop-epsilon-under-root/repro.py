import tensorflow as tf
from tensorflow import keras

weight = tf.Variable([0.0])
optimizer = keras.optimizers.RMSprop(learning_rate=1.0)
optimizer.apply_gradients([(tf.constant([-1e-4]), weight)])

# The first step is 1 / sqrt(1 - rho) times the rate.
step = round(float(weight[0]), 1)
assert step == 3.2, "RMSprop step for a small gradient: expected 3.2, got %s" % step
