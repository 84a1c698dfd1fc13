import numpy as np
from tensorflow import keras

model = keras.models.load_model("model.h5")
result = model(np.ones((1, 2, 1), "float32"))
np.testing.assert_allclose(result, np.load("expected.npy"), rtol=1e-4)
