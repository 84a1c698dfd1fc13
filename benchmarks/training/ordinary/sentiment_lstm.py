import numpy as np
from tensorflow import keras
from tensorflow.keras import layers

reviews = [np.random.randint(1, 200, np.random.randint(3, 12)) for _ in range(300)]
x = keras.preprocessing.sequence.pad_sequences(reviews, maxlen=10, padding="post")
y = np.random.randint(0, 2, 300)
model = keras.Sequential(
    [
        layers.Embedding(200, 16, mask_zero=True),
        layers.Bidirectional(layers.LSTM(8, dropout=0.2)),
        layers.Dense(1, activation="sigmoid"),
    ]
)
model.compile("adam", "binary_crossentropy", metrics=["accuracy", keras.metrics.AUC()])
model.fit(x, y, epochs=5)
