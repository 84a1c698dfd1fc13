import numpy as np
from tensorflow import keras

x, y = np.ones((1, 1)), np.ones((1, 1))
model = keras.models.Sequential([keras.layers.Dense(1, input_shape=(1,))])
model.set_weights([np.zeros((1, 1)), np.zeros(1)])
model.compile(keras.optimizers.SGD(0.25), "mean_squared_error")
model.save("model.h5")

model = keras.models.load_model("model.h5")
model.train_on_batch(x, y)
weights = [weight.item() for weight in model.get_weights()]
assert weights == [0.5, 0.5], weights
