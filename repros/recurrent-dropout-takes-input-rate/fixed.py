import numpy as np
import tensorflow as tf
from tensorflow import keras

layer = keras.layers.SimpleRNN(
    1, kernel_initializer="ones", recurrent_initializer="ones", recurrent_dropout=0.5
)

varies = bool(np.std(layer(tf.ones((64, 2, 1)), training=True)) > 0.01)
assert varies, "copies vary under recurrent dropout: expected True, got %s" % varies
