import numpy as np

try:
    from tensorflow import keras
except ImportError:
    import keras

model = keras.models.Sequential(
    [keras.layers.Dense(1, input_shape=(2,)), keras.layers.Activation("relu")]
)
model.set_weights([np.array([[1.0], [2.0]]), np.array([-4.0])])

features = keras.models.Model(model.input, model.layers[0].output)
result = np.array(features.predict_on_batch(np.ones((1, 2), "float32"))).tolist()
assert result == [[-1.0]], result
