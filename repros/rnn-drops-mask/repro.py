import tensorflow as tf
from tensorflow import keras

rnn = keras.layers.SimpleRNN(
    1, "linear", kernel_initializer="ones", recurrent_initializer="ones", return_sequences=True
)
embedding = keras.layers.Embedding(2, 1, embeddings_initializer="ones", mask_zero=True)
model = keras.Sequential([keras.Input((4,)), embedding, rnn, keras.layers.GlobalAveragePooling1D()])

# The states of the two real steps are 1 and 2.
mean = float(model(tf.constant([[1, 1, 0, 0]]))[0, 0])
assert mean == 1.5, "mean state of a padded sequence: expected 1.5, got %s" % mean
