import numpy as np
from tensorflow import keras
from tensorflow.keras import layers

base = keras.Sequential(
    [
        keras.Input((12, 12, 3)),
        layers.Conv2D(8, 3),
        layers.BatchNormalization(),
        layers.ReLU(6.0),
        layers.DepthwiseConv2D(3),
    ]
)
base.trainable = False
inputs = keras.Input((12, 12, 3))
h = layers.RandomFlip("horizontal")(inputs)
h = layers.RandomRotation(0.1)(h)
h = base(layers.Rescaling(1 / 255)(h), training=False)
model = keras.Model(inputs, layers.Dense(1)(layers.GlobalAveragePooling2D()(h)))
x, y = np.random.randint(0, 256, (128, 12, 12, 3)).astype("float32"), np.random.randint(0, 2, 128)
loss = keras.losses.BinaryCrossentropy(from_logits=True)
model.compile(keras.optimizers.Adam(), loss)
history = model.fit(x, y, batch_size=16, epochs=5)

base.trainable = True
model.compile(keras.optimizers.Adam(1e-4), loss)
model.fit(x, y, batch_size=16, epochs=10, initial_epoch=history.epoch[-1])
