import tensorflow as tf
from tensorflow import keras

sequence = keras.layers.Masking()(tf.constant([[[1.0], [0.0]]]))
gate = tf.constant([[[5.0], [5.0]]])

product = keras.layers.Multiply()([sequence, gate])

value = float(product[0, 1, 0])
assert value == 0.0, "product at a padded step: expected 0.0, got %s" % value
