import tensorflow as tf

ROWS = 3


@tf.function(jit_compile=True)
def compiled_lookup(table, ids):
    return tf.gather(table, ids)


def lookup(table, ids):
    return compiled_lookup(table, ids).numpy().tolist()


table = tf.range(ROWS, dtype=tf.float32) + 10
assert lookup(table, tf.constant([0])) == [10]
try:
    got = lookup(table, tf.constant([ROWS + 5]))
except tf.errors.InvalidArgumentError:
    got = "an error"
assert got == "an error", "compiled lookup past the table: expected an error, got %s" % got
