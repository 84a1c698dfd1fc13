import numpy as np
from tensorflow import keras

inputs = keras.layers.Input((3,))
model = keras.models.Model(inputs, keras.layers.Activation("softmax")(inputs))
model.compile("sgd", "sparse_categorical_crossentropy")
loss = round(float(model.test_on_batch(np.ones((2, 3), "float32"), np.array([0, 2]))), 3)
assert loss == 1.099, "crossentropy of an even guess: expected 1.099, got %s" % loss
