import tensorflow as tf
from tensorflow import keras

weight = tf.Variable([0.0])
optimizer = keras.optimizers.Nadam(learning_rate=1.0)
for gradient in [-1.0] + [0.0] * 9:
    optimizer.apply_gradients([(tf.constant([gradient]), weight)])

distance = round(float(weight[0]), 1)
assert distance == 1.6, "distance after ten Nadam steps: expected 1.6, got %s" % distance
