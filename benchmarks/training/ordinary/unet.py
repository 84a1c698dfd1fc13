import numpy as np
import tensorflow as tf
from tensorflow import keras
from tensorflow.keras import layers


def batches():
    while True:
        images = np.random.rand(4, 16, 16, 3).astype("float32")
        yield images, (images[..., :1] > 0.5).astype("float32")


def dice(truth, guess):
    return 1 - (2 * tf.reduce_sum(truth * guess) + 1) / (tf.reduce_sum(truth + guess) + 1)


inputs = keras.Input((16, 16, 3))
top = layers.Conv2D(8, 3, padding="same", activation="relu", kernel_initializer="he_normal")(inputs)
low = layers.SeparableConv2D(16, 3, padding="same", activation="elu")(layers.MaxPooling2D()(top))
up = layers.UpSampling2D(interpolation="bilinear")(layers.SpatialDropout2D(0.2)(low))
model = keras.Model(
    inputs, layers.Conv2D(1, 1, activation="sigmoid")(layers.concatenate([top, up]))
)
model.compile("adam", dice, metrics=["binary_accuracy"])
model.fit(batches(), steps_per_epoch=100, epochs=10)
