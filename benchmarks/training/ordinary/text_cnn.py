import numpy as np
import tensorflow as tf
from tensorflow import keras
from tensorflow.keras import layers

vocabulary = ["good", "bad", "film", "plot", "actor", "dull", "great", "The", "a", "very!"]
texts = [" ".join(np.random.choice(vocabulary, 8)) for _ in range(200)]
vectorize = layers.TextVectorization(max_tokens=20, output_sequence_length=8)
vectorize.adapt(texts)
data = tf.data.Dataset.from_tensor_slices((texts, np.random.randint(0, 2, 200))).batch(20)
model = keras.Sequential(
    [
        layers.Embedding(20, 8),
        layers.Conv1D(8, 3, activation="relu"),
        layers.GlobalMaxPooling1D(),
        layers.Dense(1, activation="sigmoid"),
    ]
)
model.compile(
    "adam", "binary_crossentropy", metrics=[keras.metrics.Precision(), keras.metrics.Recall()]
)
model.fit(
    data.map(lambda text, label: (vectorize(text), label)), epochs=10, class_weight={0: 1.0, 1: 3.0}
)
