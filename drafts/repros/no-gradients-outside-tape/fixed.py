import tensorflow as tf
from tensorflow import keras

weight = tf.Variable(1.0)
with tf.GradientTape() as tape:
    predicted = weight * 2
    loss = tf.square(predicted)
keras.optimizers.SGD(0.125).apply_gradients(zip(tape.gradient(loss, [weight]), [weight]))
assert weight.numpy() == 0.0, weight.numpy()
