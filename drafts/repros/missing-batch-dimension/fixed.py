import numpy as np
from tensorflow import keras

inputs = keras.layers.Input((2, 2, 3))
model = keras.models.Model(inputs, keras.layers.MaxPooling2D(2)(inputs))
image = np.ones((2, 2, 3), "float32")
result = np.array(model.predict_on_batch(image[np.newaxis])).tolist()
assert result == [[[[1.0, 1.0, 1.0]]]], result
