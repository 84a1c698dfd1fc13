import tensorflow as tf
from tensorflow import keras

images = tf.fill((1, 2, 2, 3), tf.constant(200, "uint8"))
images = tf.cast(images, "float32")

brighter = keras.layers.RandomBrightness((0.5, 0.5))(images, training=True)

pixel = float(brighter[0, 0, 0, 0])
assert pixel == 255.0, "brightened uint8 pixel: expected 255.0, got %s" % pixel
