import numpy as np
import tensorflow as tf
from tensorflow import keras

clips = tf.ones((64, 1, 1, 1, 1))
layer = keras.layers.ConvLSTM2D(1, 1, kernel_initializer="ones", dropout=0.5)

varies = bool(np.std(layer(clips, training=True)) > 0.01)
assert varies, "copies of a clip vary under dropout: expected True, got %s" % varies
