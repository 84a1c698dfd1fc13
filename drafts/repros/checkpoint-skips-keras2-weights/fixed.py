import tensorflow as tf
from tensorflow import keras

model = keras.Sequential([keras.layers.Dense(1, input_shape=(2,), kernel_initializer="zeros")])
reader = tf.train.load_checkpoint("./ckpt")
for number, layer in enumerate(layer for layer in model.layers if layer.weights):
    for weight in layer.weights:
        key = "model/layer_with_weights-%d/%s/.ATTRIBUTES/VARIABLE_VALUE" % (number, weight.name)
        weight.assign(reader.get_tensor(key))
kernel = model.get_weights()[0].ravel().tolist()
assert kernel == [1.0, 2.0], "kernel restored by Checkpoint: expected [1.0, 2.0], got %s" % kernel
