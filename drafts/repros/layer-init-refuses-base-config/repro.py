import numpy as np
from tensorflow import keras


class Scale(keras.layers.Layer):
    def __init__(self, factor):
        super(Scale, self).__init__()
        self.factor = factor

    def call(self, x):
        return x * self.factor

    def get_config(self):
        return dict(super(Scale, self).get_config(), factor=self.factor)


inputs = keras.layers.Input((1,))
model = keras.models.Model(inputs, Scale(2)(inputs))
model.compile(keras.optimizers.SGD(), "mean_squared_error")
model.save("model.h5")
with keras.utils.custom_object_scope({"Scale": Scale}):
    model = keras.models.load_model("model.h5")
result = np.array(model.predict_on_batch(np.ones((1, 1), "float32"))).tolist()
assert result == [[2.0]], result
