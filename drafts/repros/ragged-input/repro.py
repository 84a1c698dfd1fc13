import numpy as np
import tensorflow as tf
from tensorflow import keras

tokens = keras.Input((None,), dtype="int32", ragged=True)
embedded = keras.layers.Embedding(3, 1)(tokens)
model = keras.Model(tokens, keras.layers.GlobalAveragePooling1D()(embedded))
model.set_weights([np.array([[5.0], [1.0], [3.0]])])
means = model(tf.ragged.constant([[1, 2], [1]])).numpy().ravel().tolist()
assert means == [2.0, 1.0], "means of ragged rows: expected [2.0, 1.0], got %s" % means
