import numpy as np
from tensorflow import keras
from tensorflow.keras import layers


class Autoencoder(keras.Model):
    def __init__(self):
        super().__init__()
        self.encoder = keras.Sequential(
            [
                layers.GaussianNoise(0.1),
                layers.Dense(
                    8, activation="relu", activity_regularizer=keras.regularizers.l1(1e-3)
                ),
            ]
        )
        self.decoder = layers.Dense(30, activation="sigmoid")

    def call(self, x):
        return self.decoder(self.encoder(x))


x = np.random.default_rng().random((500, 30), dtype="float32")
model = Autoencoder()
model.compile("adam", "binary_crossentropy")
model.fit(x, x, epochs=30, batch_size=50)
