import numpy as np

try:
    from tensorflow import keras
except ImportError:
    import keras

model = keras.models.Sequential([keras.layers.Dense(1, input_shape=(2,))])
model.set_weights([np.array([[1.0], [2.0]]), np.array([0.5])])
model.compile("sgd", "mean_squared_error")

path = "trained"
model.save(path, save_format="tf")
weights = [w.tolist() for w in keras.models.load_model(path).get_weights()]
assert weights == [[[1.0], [2.0]], [0.5]], weights
