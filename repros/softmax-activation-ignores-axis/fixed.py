import tensorflow as tf

scores = tf.zeros((2, 4))

share = float(tf.nn.softmax(scores, axis=0)[0, 0])
assert share == 0.5, "softmax down a column: expected 0.5, got %s" % share
