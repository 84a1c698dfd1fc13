import tensorflow as tf
from tensorflow import keras

weight = tf.Variable(1.0)
optimizer = keras.mixed_precision.LossScaleOptimizer(keras.optimizers.SGD(0.25))
with tf.GradientTape() as tape:
    loss = optimizer.get_scaled_loss(weight * 2)
gradients = optimizer.get_unscaled_gradients(tape.gradient(loss, [weight]))
optimizer.apply_gradients(zip(gradients, [weight]))
assert weight.numpy() == 0.5, weight.numpy()
