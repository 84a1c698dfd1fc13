import tensorflow as tf
from tensorflow import keras

embedding = keras.layers.Embedding(2, 1, embeddings_initializer="ones")
optimizer = keras.optimizers.Ftrl(learning_rate=0.1)

with tf.GradientTape() as tape:
    loss = tf.reduce_sum(embedding(tf.constant([[0]])))
gradients = tape.gradient(loss, embedding.trainable_weights)
optimizer.apply_gradients(zip(gradients, embedding.trainable_weights))

unused = float(embedding.get_weights()[0][1, 0])
assert unused == 1.0, "unused row after an Ftrl step: expected 1.0, got %s" % unused
