import numpy as np
import tensorflow as tf
from tensorflow import keras
from tensorflow.keras import layers


class Block(layers.Layer):
    def __init__(self, width):
        super().__init__()
        self.attention = layers.MultiHeadAttention(2, width // 2, dropout=0.1)
        self.feed = keras.Sequential([layers.Dense(32, activation="gelu"), layers.Dense(width)])
        self.first, self.second = layers.LayerNormalization(), layers.LayerNormalization()

    def call(self, x):
        x = self.first(x + self.attention(x, x))
        return self.second(x + self.feed(x))


class Positions(layers.Layer):
    def __init__(self, length, width):
        super().__init__()
        self.words = layers.Embedding(100, width)
        self.places = layers.Embedding(length, width)

    def call(self, tokens):
        return self.words(tokens) + self.places(tf.range(tf.shape(tokens)[1]))


inputs = keras.Input((12,), dtype="int32")
h = Block(16)(Positions(12, 16)(inputs))
model = keras.Model(
    inputs, layers.Dense(3, activation="softmax")(layers.GlobalAveragePooling1D()(h))
)
rate = keras.optimizers.schedules.CosineDecay(1e-3, 100)
model.compile(keras.optimizers.Adam(rate), "sparse_categorical_crossentropy")
model.fit(np.random.randint(0, 100, (256, 12)), np.random.randint(0, 3, 256), epochs=10)
