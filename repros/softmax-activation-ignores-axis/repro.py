import tensorflow as tf
from tensorflow import keras

scores = tf.zeros((2, 4))

share = float(keras.activations.softmax(scores, axis=0)[0, 0])
assert share == 0.5, "softmax down a column: expected 0.5, got %s" % share
