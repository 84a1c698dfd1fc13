import numpy as np
import tensorflow as tf
from tensorflow import keras

clips = tf.ones((64, 1, 1, 1, 1))
clips = keras.layers.Dropout(0.5, noise_shape=(64, 1, 1, 1, 1))(clips, training=True)
layer = keras.layers.ConvLSTM2D(1, 1, kernel_initializer="ones")

varies = bool(np.std(layer(clips, training=True)) > 0.01)
assert varies, "copies of a clip vary under dropout: expected True, got %s" % varies
