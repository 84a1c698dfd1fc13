import threading

import numpy as np
from tensorflow.keras import backend

try:
    import tf_keras as keras
except ImportError:
    try:
        import keras
    except ImportError:
        from tensorflow import keras

BATCH = 2
STEPS = 3
FEATURES = 4
UNITS = 2
windows = np.zeros((BATCH, STEPS, FEATURES))
losses = []


def train():
    model = keras.models.Sequential([keras.layers.LSTM(UNITS, input_shape=(None, FEATURES))])
    model.compile(loss="mse", optimizer="sgd")
    losses.append(model.train_on_batch(windows, np.full((BATCH, UNITS), 2.0)))


baseline = keras.models.Sequential([keras.layers.Dense(1, input_shape=(1,))])
baseline.predict_on_batch(np.ones((1, 1)))
backend.clear_session()
worker = threading.Thread(target=train)
worker.start()
worker.join()
assert np.allclose(losses or 0, 4.0), losses
