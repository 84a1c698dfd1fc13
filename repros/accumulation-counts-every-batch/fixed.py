import tensorflow as tf
from tensorflow import keras

weight = tf.Variable([1.0])
gradients = [tf.constant([0.0]), tf.constant([0.0])]

optimizer = keras.optimizers.SGD(1.0, weight_decay=0.5)
optimizer.apply_gradients([(tf.reduce_mean(gradients, axis=0), weight)])

value = float(weight[0])
assert value == 0.5, "weight after one accumulated update: expected 0.5, got %s" % value
