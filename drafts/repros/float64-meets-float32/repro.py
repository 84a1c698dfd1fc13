import numpy as np
import tensorflow as tf

weights = tf.Variable([[1.0], [2.0]])
rows = tf.constant(np.ones((1, 2)))
product = tf.matmul(rows, weights)
assert product.dtype == tf.float32 and product.get_shape().as_list() == [1, 1], product
