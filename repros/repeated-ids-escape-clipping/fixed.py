import tensorflow as tf
from tensorflow import keras

embedding = keras.layers.Embedding(2, 1, embeddings_initializer="zeros")
optimizer = keras.optimizers.SGD(learning_rate=1.0, clipvalue=1.0)

with tf.GradientTape() as tape:
    loss = tf.reduce_sum(embedding(tf.constant([[0, 0, 0, 0]])))
gradients = tape.gradient(loss, embedding.trainable_weights)
gradients = [tf.convert_to_tensor(gradient) for gradient in gradients]
optimizer.apply_gradients(zip(gradients, embedding.trainable_weights))

step = float(embedding.get_weights()[0][0, 0])
assert step == -1.0, "clipped step of a repeated id: expected -1.0, got %s" % step
