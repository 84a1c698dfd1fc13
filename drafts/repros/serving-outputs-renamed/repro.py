import tensorflow as tf
from tensorflow import keras

inputs = keras.Input((1,), name="x")
model = keras.Model(inputs, keras.layers.Activation("relu", name="score")(inputs))
tf.saved_model.save(model, "served")

serve = tf.saved_model.load("served").signatures["serving_default"]
names = list(serve.structured_outputs)
assert names == ["score"], "outputs of the serving signature: expected ['score'], got %s" % names
