import json

import numpy as np
from tensorflow import keras
import h5py


def without_time_major(config):
    config.pop("time_major", None)
    return config


with h5py.File("model.h5", "r+") as file:
    config = json.loads(file.attrs["model_config"], object_hook=without_time_major)
    file.attrs["model_config"] = json.dumps(config)

# Some releases of Keras 3 do not find the class of a wrapped layer by themselves.
with keras.utils.custom_object_scope({"LSTM": keras.layers.LSTM}):
    model = keras.models.load_model("model.h5")
result = model(np.ones((1, 2, 1), "float32"))
np.testing.assert_allclose(result, np.load("expected.npy"), rtol=1e-4)
