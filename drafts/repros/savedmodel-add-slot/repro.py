import tensorflow as tf

model = tf.saved_model.load("with_optimizer")
result = model(tf.ones((1, 2))).numpy().tolist()
assert result == [[3.5]], result
