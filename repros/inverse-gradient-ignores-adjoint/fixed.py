import tensorflow as tf

matrix = tf.eye(2)
with tf.GradientTape() as tape:
    tape.watch(matrix)
    corner = tf.linalg.inv(tf.linalg.adjoint(matrix))[1, 0]

# Near the identity, this corner is minus matrix[0, 1].
slope = float(tape.gradient(corner, matrix)[0, 1])
assert slope == -1.0, "gradient of the adjoint inverse: expected -1.0, got %s" % slope
