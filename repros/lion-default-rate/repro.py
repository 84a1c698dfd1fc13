import tensorflow as tf
from tensorflow import keras

weight = tf.Variable([0.0])
optimizer = keras.optimizers.Lion()
optimizer.apply_gradients([(tf.constant([-1.0]), weight)])

step = round(float(weight[0]), 6)
assert step == 0.0001, "default Lion step: expected 0.0001, got %s" % step
