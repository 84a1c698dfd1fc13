from tensorflow import keras

window = keras.layers.Input(shape=12)
shape = tuple(keras.backend.int_shape(window))
assert shape == (None, 12), shape
