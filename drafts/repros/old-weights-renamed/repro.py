import os

from tensorflow import keras

model = keras.models.Sequential([keras.layers.Dense(1, input_shape=(2,))])
os.rename("old.h5", "old.weights.h5")
model.load_weights("old.weights.h5")
weights = [weight.tolist() for weight in model.get_weights()]
assert weights == [[[1.0], [2.0]], [0.5]], weights
