import numpy as np
from tensorflow import keras

# Some releases of Keras 3 fail earlier still, on the name of the default initializer.
lstm = keras.layers.LSTM(2, recurrent_initializer="zeros")
model = keras.Sequential([keras.Input(shape=(2, 1)), lstm])
model.set_weights([np.full(weight.shape, 0.5) for weight in model.weights])
model.save("model.h5")
np.save("expected.npy", model(np.ones((1, 2, 1), "float32")))
