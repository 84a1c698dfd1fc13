import tensorflow as tf
from tensorflow import keras

layer = keras.layers.Discretization(bin_boundaries=[0.5], dtype="float32")

found = int(tf.function(lambda x: layer(x))(tf.constant([[0.75]]))[0, 0])
assert found == 1, "bin of 0.75 in a graph: expected 1, got %s" % found
