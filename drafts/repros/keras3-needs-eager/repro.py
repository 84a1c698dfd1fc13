import numpy as np
import tensorflow as tf
from tensorflow import keras

tf.compat.v1.disable_eager_execution()
model = keras.Sequential([keras.layers.Dense(1, input_shape=(1,), kernel_initializer="zeros")])
model.compile("sgd", "mse")
loss = model.fit(np.ones((1, 1)), np.ones((1, 1)), verbose=0).history["loss"]
assert loss == [1.0], loss
