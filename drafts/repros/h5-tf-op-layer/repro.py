import numpy as np
from tensorflow import keras

model = keras.models.load_model("model.h5")
result = model(np.ones((1, 2), "float32")).numpy().tolist()
assert result == [[3.5]], result
