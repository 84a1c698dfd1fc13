import tensorflow as tf
from tensorflow import keras

images = tf.ones((1, 1, 2, 3))

larger = keras.layers.UpSampling2D(2, "channels_first", interpolation="bilinear")(images)

shape = tuple(larger.shape)
assert shape == (1, 1, 4, 6), "upsampled channels_first shape: expected (1, 1, 4, 6), got %s" % (
    shape,
)
