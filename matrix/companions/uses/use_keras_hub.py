import keras_hub
import numpy as np
import tensorflow as tf

tokenizer = keras_hub.tokenizers.WordPieceTokenizer(["[UNK]", "a", "b"], sequence_length=3)
ids = np.array(tokenizer(["a b a"]))
assert ids.tolist() == [[1, 2, 1]], ids

embedding = keras_hub.layers.TokenAndPositionEmbedding(3, 3, 4)
model = tf.keras.Sequential([embedding, keras_hub.layers.TransformerEncoder(4, 2)])
model.compile("sgd", "mse", run_eagerly=True)
assert np.isfinite(model.train_on_batch(ids, np.ones((1, 3, 4), "float32")))
