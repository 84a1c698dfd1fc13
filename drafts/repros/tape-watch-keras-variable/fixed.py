import tensorflow as tf
from tensorflow import keras

model = keras.Sequential([keras.layers.Dense(1, input_shape=(1,))])
with tf.GradientTape() as tape:
    tape.watch([variable.value for variable in model.trainable_variables])
    output = model(tf.constant([[3.0]]))
gradients = [each.numpy().item() for each in tape.gradient(output, model.trainable_variables)]
assert gradients == [3.0, 1.0], gradients
