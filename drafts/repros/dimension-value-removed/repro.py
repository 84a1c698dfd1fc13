import tensorflow as tf

width = tf.zeros([2, 3]).get_shape()[-1].value
assert width == 3, width
