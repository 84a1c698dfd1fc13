import numpy as np
import tensorflow as tf

try:
    from tensorflow import keras
except ImportError:
    import keras

model = keras.models.Sequential()
model.add(keras.layers.Dense(1, input_shape=(2,)))
model.add(keras.layers.Activation("relu"))
model.set_weights([np.array([[1.0], [2.0]]), np.array([-4.0])])

features = keras.models.Model(model.inputs[0], [model.layers[0].output, model.outputs[0]])
result = np.array(features.predict_on_batch(np.ones((1, 2), "float32"))[0]).tolist()
assert result == [[-1.0]], result

with tf.GradientTape() as tape:
    inner, last = features(tf.fill((1, 2), 2.0))
gradient = tape.gradient(last, inner)
assert gradient == 1.0, "gradient at the inner layer: expected 1.0, got %s" % gradient
