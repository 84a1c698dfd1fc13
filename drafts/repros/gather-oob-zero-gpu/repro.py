import tensorflow as tf


def lookup(table, ids):
    return tf.nn.embedding_lookup(table, ids).numpy().tolist()


table = tf.constant([[10.0], [11.0], [12.0]])
assert lookup(table, tf.constant([2])) == [[12.0]]
try:
    got = lookup(table, tf.constant([999]))
except tf.errors.InvalidArgumentError:
    got = "an error"
assert got == "an error", "GPU embedding of an unknown id: expected an error, got %s" % got
