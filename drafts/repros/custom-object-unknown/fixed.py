import numpy as np
from tensorflow import keras


class Double(keras.layers.Layer):
    def call(self, x):
        return x * 2


inputs = keras.layers.Input((1,))
model = keras.models.Model(inputs, Double()(inputs))
model.compile(keras.optimizers.SGD(), "mean_squared_error")
model.save("model.keras")

model = keras.models.load_model("model.keras", custom_objects={"Double": Double})
result = np.array(model.predict_on_batch(np.ones((1, 1), "float32"))).tolist()
assert result == [[2.0]], result
