import numpy as np
from tensorflow import keras
from tensorflow.keras import layers

x = np.random.normal(5, 3, (600, 10)).astype("float32")
scale = layers.Normalization()
scale.adapt(x)
inputs = keras.Input((10,))
h = layers.Dense(32, activation="swish", kernel_regularizer="l2")(scale(inputs))
price = layers.Dense(1, name="price")(h)
sold = layers.Dense(1, activation="sigmoid", name="sold")(h)
model = keras.Model(inputs, [price, sold])
model.compile(
    keras.optimizers.Nadam(), [keras.losses.Huber(), "binary_crossentropy"], loss_weights=[0.5, 1.0]
)
model.fit(x, [np.random.rand(600, 1), np.random.randint(0, 2, (600, 1))], epochs=20)
