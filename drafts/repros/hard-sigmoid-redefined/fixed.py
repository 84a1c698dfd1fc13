import numpy as np
import tensorflow as tf

try:
    from tensorflow import keras
except ImportError:
    import keras


def old_hard_sigmoid(x):
    return tf.clip_by_value(0.2 * x + 0.5, 0.0, 1.0)


inputs = keras.layers.Input(shape=(1,))
model = keras.models.Model(inputs, keras.layers.Activation(old_hard_sigmoid)(inputs))

model.save("model.keras")
custom = {"old_hard_sigmoid": old_hard_sigmoid}
model = keras.models.load_model("model.keras", custom_objects=custom)
value = round(float(model.predict(np.ones((1, 1)), verbose=0)[0, 0]), 4)
assert value == 0.7, "hard_sigmoid(1): expected 0.7, got %s" % value
