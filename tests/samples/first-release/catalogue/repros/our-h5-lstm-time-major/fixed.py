import numpy as np
from tensorflow import keras


class LSTM(keras.layers.LSTM):
    def __init__(self, time_major=False, **kwargs):
        super().__init__(**kwargs)


with keras.utils.custom_object_scope({"LSTM": LSTM}):
    model = keras.models.load_model("model.h5")
result = model(np.ones((1, 2, 1), "float32"))
np.testing.assert_allclose(result, np.load("expected.npy"), rtol=1e-4)
