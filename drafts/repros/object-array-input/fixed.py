import numpy as np
from tensorflow import keras

model = keras.models.Sequential([keras.layers.Activation("relu", input_shape=(2,))])
# A data frame with columns of floats and of booleans gives such an array.
rows = np.array([[0.5, True]], dtype=object)
result = model.predict(rows.astype("float32"), verbose=0).tolist()
assert result == [[0.5, 1.0]], result
