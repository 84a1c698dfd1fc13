import numpy as np
import tensorflow as tf
from tensorflow import keras

inputs = keras.Input((1,))
square = keras.layers.Lambda(lambda x: tf.square(x))
keras.Model(inputs, square(inputs)).save("model.keras")

model = keras.models.load_model("model.keras", safe_mode=False)
result = model(np.full((1, 1), 3.0, "float32")).numpy().tolist()
assert result == [[9.0]], result
