import numpy as np
from tensorflow import keras
from tensorflow.keras import layers

user, item = keras.Input((1,), name="user"), keras.Input((1,), name="item")
penalty = keras.regularizers.l2(1e-4)
users = layers.Flatten()(layers.Embedding(50, 8, embeddings_regularizer=penalty)(user))
items = layers.Flatten()(layers.Embedding(30, 8, name="items")(item))
model = keras.Model([user, item], layers.Dot(1)([users, items]))
model.compile(keras.optimizers.Adagrad(0.05), "mse", metrics=[keras.metrics.RootMeanSquaredError()])
x = {"user": np.random.randint(0, 50, 1000), "item": np.random.randint(0, 30, 1000)}
model.fit(x, np.random.randint(1, 6, 1000).astype("float32"), batch_size=64, epochs=20)
