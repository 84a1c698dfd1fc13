import numpy as np
from tensorflow import keras
from tensorflow.keras import layers

model = keras.Sequential(
    [
        keras.Input((3, 8, 8, 1)),
        layers.ConvLSTM2D(4, 3, padding="same", return_sequences=True),
        layers.Conv3D(1, 3, padding="same", activation="sigmoid"),
    ]
)
model.compile(keras.optimizers.Adadelta(1.0), "binary_crossentropy")
clips = np.random.rand(64, 4, 8, 8, 1).astype("float32")
model.fit(clips[:, :-1], clips[:, 1:], batch_size=4, epochs=20)
