import numpy as np
import tensorflow as tf
from tensorflow import keras

layer = keras.layers.GRU(
    1, kernel_initializer="zeros", recurrent_initializer="zeros", recurrent_dropout=0.5
)
states = layer(tf.ones((64, 1, 1)), initial_state=[tf.ones((64, 1))], training=True)

# With no weights the update gate is 0.5, and there is nothing for dropout to act on.
largest = float(np.max(states))
assert largest == 0.5, "largest carried GRU state: expected 0.5, got %s" % largest
