import numpy as np
from tensorflow import keras

model = keras.models.Sequential([keras.layers.Dense(1, input_shape=(1,))])
model.compile(keras.optimizers.SGD(0.5), "mse")
reduce = keras.callbacks.ReduceLROnPlateau(monitor="loss")
history = model.fit(np.ones((1, 1)), np.ones((1, 1)), callbacks=[reduce], verbose=0).history
assert history["lr"][0] == 0.5, history
