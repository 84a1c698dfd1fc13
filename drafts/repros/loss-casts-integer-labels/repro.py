import tensorflow as tf
from tensorflow import keras


class Parity(keras.losses.Loss):
    def call(self, ids, guess):
        return tf.abs(tf.cast(ids % 2, guess.dtype) - guess)


# The id is odd, and too large for a float32 to hold.
loss = float(Parity()(tf.constant([[20000001]], tf.int64), tf.constant([[1.0]])))
assert loss == 0.0, "loss on a large integer label: expected 0.0, got %s" % loss
