import numpy as np
import tensorflow as tf
from tensorflow import keras


def error(y_true, y_pred):
    return tf.abs(y_true - y_pred)


model = keras.models.Sequential([keras.layers.Dense(1, input_shape=(1,))])
model.set_weights([np.zeros((1, 1)), np.zeros(1)])
model.compile("sgd", "mse", metrics=[error])
stop = keras.callbacks.EarlyStopping(patience=1, monitor="error")
epochs = model.fit(np.ones((1, 1)), np.ones((1, 1)), epochs=2, callbacks=[stop], verbose=0).epoch
assert epochs == [0, 1], epochs
