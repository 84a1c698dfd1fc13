import tensorflow as tf
from tensorflow import keras

layer = keras.layers.ConvLSTM2D(1, 1, kernel_initializer="ones")

# Each gate is 0.7, so the output is 0.7 * tanh(0.7 * tanh(1)).
value = round(float(layer(tf.ones((1, 1, 1, 1, 1)))[0, 0, 0, 0]), 2)
assert value == 0.34, "ConvLSTM output: expected 0.34, got %s" % value
