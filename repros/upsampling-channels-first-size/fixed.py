import tensorflow as tf
from tensorflow import keras

images = tf.ones((1, 1, 2, 3))

images = keras.layers.Permute((2, 3, 1))(images)
larger = keras.layers.UpSampling2D(2, interpolation="bilinear")(images)
larger = keras.layers.Permute((3, 1, 2))(larger)

shape = tuple(larger.shape)
assert shape == (1, 1, 4, 6), "upsampled channels_first shape: expected (1, 1, 4, 6), got %s" % (
    shape,
)
