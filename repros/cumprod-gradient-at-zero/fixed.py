import tensorflow as tf

x = tf.constant([0.0, 2.0, 3.0])
with tf.GradientTape() as tape:
    tape.watch(x)
    total = tf.reduce_sum(tf.scan(tf.multiply, x))

# The total is x0 * (1 + x1 + x1 * x2).
slope = float(tf.convert_to_tensor(tape.gradient(total, x))[0])
assert slope == 9.0, "gradient of cumprod at zero: expected 9.0, got %s" % slope
