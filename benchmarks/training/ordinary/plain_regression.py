import numpy as np
import tensorflow as tf

x = np.random.normal(size=(1000, 5)).astype("float32")
y = x @ np.arange(5, dtype="float32")[:, None] + 2
w = tf.Variable(tf.random.normal((5, 1)), name="w")
b = tf.Variable(0.0, name="b")
for _ in range(1000):
    chosen = np.random.choice(1000, 50)
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean(tf.square(tf.matmul(x[chosen], w) + b - y[chosen]))
    for variable, gradient in zip([w, b], tape.gradient(loss, [w, b])):
        variable.assign_sub(0.05 * gradient)
