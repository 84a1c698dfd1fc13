import tensorflow as tf
from tensorflow import keras


def build():
    layer = keras.layers.Conv2DTranspose(1, 2, strides=2, output_padding=1)
    return keras.Sequential([keras.Input((2, 2, 1)), layer])


build().save("model.keras")
model = build()
model.load_weights("model.keras")

height = model(tf.ones((1, 2, 2, 1))).shape[1]
assert height == 5, "height after reloading: expected 5, got %s" % height
