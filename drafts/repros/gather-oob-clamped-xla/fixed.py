import tensorflow as tf

ROWS = 3


@tf.function(jit_compile=True)
def compiled_lookup(table, ids):
    return tf.gather(table, ids), tf.reduce_all((ids >= 0) & (ids < len(table)))


def lookup(table, ids):
    rows, in_range = compiled_lookup(table, ids)
    tf.debugging.Assert(in_range, ["an id is outside the table"])
    return rows.numpy().tolist()


table = tf.range(ROWS, dtype=tf.float32) + 10
assert lookup(table, tf.constant([0])) == [10]
try:
    got = lookup(table, tf.constant([ROWS + 5]))
except tf.errors.InvalidArgumentError:
    got = "an error"
assert got == "an error", "compiled lookup past the table: expected an error, got %s" % got
