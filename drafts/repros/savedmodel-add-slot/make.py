import numpy as np
from tensorflow import keras

model = keras.Sequential([keras.Input(shape=(2,)), keras.layers.Dense(1)])
model.set_weights([np.array([[1.0], [2.0]]), np.array([0.5])])
model.compile("adam", "mse")
# The target is met already, so the step makes Adam's slots and leaves the weights alone.
model.train_on_batch(np.ones((1, 2)), np.array([[3.5]]))

model.save("with_optimizer")
model.save("without_optimizer", include_optimizer=False)
