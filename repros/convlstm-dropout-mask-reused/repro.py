import numpy as np
import tensorflow as tf
from tensorflow import keras

clips = tf.ones((64, 1, 1, 1, 1))
layer = keras.layers.ConvLSTM2D(1, 1, kernel_initializer="ones", dropout=0.5)

first = np.array(layer(clips, training=True))
second = np.array(layer(clips, training=True))

# Without any dropout the calls are equal too, and so are the clips' outputs.
repeats = bool(first.std() > 0.01 and np.array_equal(first, second))
assert not repeats, "second call repeats the dropout mask: expected False, got %s" % repeats
