import numpy as np
from tensorflow import keras

inputs = keras.layers.Input((1,))
double = keras.layers.Lambda(lambda x: x * 2)
model = keras.models.Model(inputs, double(inputs))
model.compile(keras.optimizers.SGD(), "mean_squared_error")
model.save("model.keras")

model = keras.models.load_model("model.keras", safe_mode=False)
result = np.array(model.predict_on_batch(np.ones((1, 1), "float32"))).tolist()
assert result == [[2.0]], result
