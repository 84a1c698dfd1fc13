import tensorflow as tf
from tensorflow import keras

layer = keras.layers.BatchNormalization()
sequences = tf.constant([[[0.0], [10.0]], [[2.0], [12.0]]])

# The four values have a mean of 6 and a variance of 26.
value = round(float(layer(sequences, training=True)[0, 0, 0]), 2)
assert value == -1.18, "first value, normalized over time: expected -1.18, got %s" % value
