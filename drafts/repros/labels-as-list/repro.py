import numpy as np
from tensorflow import keras

model = keras.models.Sequential([keras.layers.Dense(1, input_shape=(1,))])
model.set_weights([np.zeros((1, 1)), np.zeros(1)])
model.compile("sgd", "mse")
labels = [1.0, 3.0]
loss = model.evaluate(np.ones((2, 1)), labels, verbose=0)
assert loss == 5.0, loss
