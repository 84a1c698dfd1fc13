import numpy as np
from tensorflow import keras
from tensorflow.keras import layers

x = np.random.rand(2000, 20)
y = np.random.randint(0, 4, 2000)
model = keras.Sequential(
    [
        keras.Input((20,)),
        layers.Dense(64, activation="relu"),
        layers.Dropout(0.3),
        layers.Dense(4, activation="softmax"),
    ]
)
model.compile("adam", "sparse_categorical_crossentropy", metrics=["accuracy"])
model.fit(x, y, epochs=50, validation_split=0.1)
