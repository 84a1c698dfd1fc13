import numpy as np
import tensorflow as tf

try:
    from tensorflow import keras
except ImportError:
    import keras


def old_hard_sigmoid(x):
    return tf.clip_by_value(0.2 * x + 0.5, 0.0, 1.0)


inputs = keras.layers.Input(shape=(1, 1))
lstm = keras.layers.LSTM(1, recurrent_activation=old_hard_sigmoid)
model = keras.models.Model(inputs, lstm(inputs))

# These stand for weights that were trained with TensorFlow 1.
model.set_weights([np.ones_like(weight) for weight in model.get_weights()])

model.save("model.keras")
custom = {"old_hard_sigmoid": old_hard_sigmoid}
model = keras.models.load_model("model.keras", custom_objects=custom)
value = round(float(model.predict(np.ones((1, 1, 1)), verbose=0)[0, 0]), 2)
assert value == 0.63, "LSTM output with old weights: expected 0.63, got %s" % value
