import tensorflow as tf

width = tf.zeros([2, 3]).get_shape().as_list()[-1]
assert width == 3, width
