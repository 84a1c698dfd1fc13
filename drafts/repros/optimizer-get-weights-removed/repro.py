import tensorflow as tf
from tensorflow import keras

weight = tf.Variable(1.0)
old, new = keras.optimizers.Adam(), keras.optimizers.Adam()
old.apply_gradients([(tf.constant(1.0), weight)])
new.apply_gradients([(tf.constant(0.0), weight)])

new.set_weights(old.get_weights())
momentum = [round(float(value), 4) for value in new.get_weights()][-2:]
assert momentum == [0.1, 0.001], momentum
