import tensorflow as tf
from tensorflow import keras


def state_of(optimizer):
    variables = optimizer.variables
    return [each.numpy() for each in (variables() if callable(variables) else variables)]


weight = tf.Variable(1.0)
old, new = keras.optimizers.Adam(), keras.optimizers.Adam()
old.apply_gradients([(tf.constant(1.0), weight)])
new.apply_gradients([(tf.constant(0.0), weight)])

new.set_weights(state_of(old))
momentum = [round(float(value), 4) for value in state_of(new)][-2:]
assert momentum == [0.1, 0.001], momentum
