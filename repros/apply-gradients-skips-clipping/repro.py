import tensorflow as tf
from tensorflow import keras

weight = tf.Variable([0.0])
gradient = tf.constant([-4.0])

optimizer = keras.optimizers.SGD(learning_rate=1.0, clipvalue=1.0)
optimizer.apply_gradients([(gradient, weight)])

step = float(weight[0])
assert step == 1.0, "step of a clipping optimizer: expected 1.0, got %s" % step
