import numpy as np

try:
    from tensorflow import keras
except ImportError:
    import keras

inputs = keras.layers.Input(shape=(1,))
model = keras.models.Model(inputs, keras.layers.Activation("hard_sigmoid")(inputs))

value = round(float(model.predict(np.ones((1, 1)), verbose=0)[0, 0]), 4)
assert value == 0.7, "hard_sigmoid(1): expected 0.7, got %s" % value
