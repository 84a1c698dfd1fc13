import numpy as np
from tensorflow import keras
from tensorflow.keras import layers

source, target = keras.Input((None,)), keras.Input((None,))
_, h, c = layers.LSTM(12, return_state=True)(layers.Embedding(30, 8)(source))
decoded = layers.LSTM(12, return_sequences=True)(
    layers.Embedding(30, 8)(target), initial_state=[h, c]
)
model = keras.Model(
    [source, target], layers.TimeDistributed(layers.Dense(30, activation="softmax"))(decoded)
)
model.compile(
    keras.optimizers.Adam(clipnorm=1.0), "sparse_categorical_crossentropy", metrics=["accuracy"]
)
words = np.random.randint(0, 30, (200, 7))
model.fit([words, words[:, :-1]], words[:, 1:], batch_size=20, epochs=30)
