import numpy as np
import tensorflow as tf
from tensorflow import keras
from tensorflow.keras import layers

inputs = keras.Input((16, 16, 3))
h = layers.Conv2D(8, 3, padding="same")(inputs)
for _ in range(2):
    branch = layers.Conv2D(8, 3, padding="same")(h)
    branch = layers.BatchNormalization()(branch)
    h = layers.Activation("relu")(h + branch)
h = layers.AveragePooling2D(4)(h)
h = layers.BatchNormalization(name="last_norm")(h)
outputs = layers.Dense(5)(layers.GlobalAveragePooling2D()(h))
model = keras.Model(inputs, outputs)
model.compile(
    "adam", keras.losses.SparseCategoricalCrossentropy(from_logits=True), metrics=["accuracy"]
)
images, labels = np.random.rand(256, 16, 16, 3).astype("float32"), np.random.randint(0, 5, 256)
data = tf.data.Dataset.from_tensor_slices((images, labels)).shuffle(256).batch(16).prefetch(2)
model.fit(data, epochs=10)
