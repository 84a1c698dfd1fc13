import numpy as np
import tensorflow as tf
from tensorflow import keras

model = keras.Sequential([keras.layers.Dense(1, input_shape=(2,))])
reader = tf.train.load_checkpoint("./cp.ckpt")
for number, layer in enumerate(layer for layer in model.layers if layer.weights):
    for weight in layer.weights:
        key = "layer_with_weights-%d/%s/.ATTRIBUTES/VARIABLE_VALUE" % (number, weight.name)
        weight.assign(reader.get_tensor(key))
weights = [weight.tolist() for weight in model.get_weights()]
assert weights == [[[1.0], [2.0]], [0.5]], weights
