import numpy as np
import tensorflow as tf
from tensorflow import keras


def overlap(y_true, y_pred):
    return tf.reduce_sum(y_true * y_pred)


inputs = keras.layers.Input((2,))
model = keras.models.Model(inputs, keras.layers.Activation("relu")(inputs))
model.compile("sgd", "mse", metrics=[overlap])
_, score = model.evaluate(np.full((1, 2), 0.5, "float32"), np.array([[1, 0]]), verbose=0)
assert score == 0.5, score
