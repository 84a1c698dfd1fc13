import tensorflow as tf
from tensorflow import keras

embedding = keras.layers.Embedding(2, 1, embeddings_initializer="zeros")
optimizer = keras.optimizers.Adam(learning_rate=0.1)

with tf.GradientTape() as tape:
    loss = tf.reduce_sum(embedding(tf.constant([[0, 0, 0, 0]])))
gradients = tape.gradient(loss, embedding.trainable_weights)
gradients = [tf.convert_to_tensor(gradient) for gradient in gradients]
optimizer.apply_gradients(zip(gradients, embedding.trainable_weights))

# Adam's first step is the learning rate, whatever the size of the gradient.
step = round(float(embedding.get_weights()[0][0, 0]), 3)
assert step == -0.1, "first Adam step of a repeated id: expected -0.1, got %s" % step
