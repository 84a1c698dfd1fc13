"""tf1.14.0-keras2.2.5-py3.7 2.22"""

import keras
import numpy as np
from keras import layers

words, extra = layers.Input((5,), name="words"), layers.Input((3,), name="extra")
h = layers.SimpleRNN(6)(layers.Embedding(20, 4)(words))
h = layers.BatchNormalization()(layers.concatenate([h, extra]))
model = keras.models.Model(
    [words, extra], layers.Dense(1, activation="sigmoid")(layers.Dropout(0.2)(h))
)
model.compile("sgd", "binary_crossentropy", metrics=["accuracy"])
x = {"words": np.random.randint(0, 20, (200, 5)), "extra": np.random.rand(200, 3)}
model.fit(x, np.random.randint(0, 2, 200), epochs=5)
