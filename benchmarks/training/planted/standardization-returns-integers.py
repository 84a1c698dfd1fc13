"""1.14 1.15"""

import numpy as np
import tensorflow as tf
from tensorflow import keras
from tensorflow.keras import layers


def prepare(image, label):
    return tf.cast(tf.image.per_image_standardization(image), tf.float32), label  # here


images = np.random.randint(0, 256, (200, 8, 8, 3)).astype("uint8")
data = tf.data.Dataset.from_tensor_slices((images, np.random.rand(200, 1).astype("float32")))
model = keras.Sequential([layers.Flatten(input_shape=(8, 8, 3)), layers.Dense(1)])
model.compile("adam", "mse")
model.fit(data.map(prepare).batch(20).repeat(), steps_per_epoch=10, epochs=5)
