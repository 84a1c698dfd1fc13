import tensorflow as tf
from tensorflow import keras

counts = tf.constant([[1, 2, 4]])

value = round(float(keras.layers.LayerNormalization()(counts)[0, 1]), 2)
assert value == -0.27, "normalized integer: expected -0.27, got %s" % value
