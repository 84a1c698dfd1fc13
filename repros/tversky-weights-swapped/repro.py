import tensorflow as tf
from tensorflow import keras

tversky = keras.losses.Tversky(alpha=0.1, beta=0.9)

loss = round(float(tversky(tf.constant([[1.0, 0.0]]), tf.constant([[1.0, 1.0]]))), 2)
assert loss == 0.09, "Tversky loss of a false positive: expected 0.09, got %s" % loss
