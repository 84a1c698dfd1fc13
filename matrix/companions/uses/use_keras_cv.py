import keras_cv
import numpy as np
import tensorflow as tf

images = np.random.uniform(0, 255, (2, 8, 8, 3)).astype("float32")
assert keras_cv.layers.RandomCutout(0.5, 0.5)(images).shape == images.shape

layers = [keras_cv.layers.Grayscale(), tf.keras.layers.Flatten(), tf.keras.layers.Dense(2)]
model = tf.keras.Sequential(layers)
model.compile("sgd", keras_cv.losses.FocalLoss(from_logits=True))
assert np.isfinite(model.train_on_batch(images / 255, np.eye(2, dtype="float32")))
