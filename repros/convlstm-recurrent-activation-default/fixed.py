import tensorflow as tf
from tensorflow import keras


def hard_sigmoid(x):
    return tf.clip_by_value(0.2 * x + 0.5, 0.0, 1.0)


layer = keras.layers.ConvLSTM2D(1, 1, kernel_initializer="ones", recurrent_activation=hard_sigmoid)

# Each gate is 0.7, so the output is 0.7 * tanh(0.7 * tanh(1)).
value = round(float(layer(tf.ones((1, 1, 1, 1, 1)))[0, 0, 0, 0]), 2)
assert value == 0.34, "ConvLSTM output: expected 0.34, got %s" % value
