import threading

import numpy as np
import tensorflow as tf

try:
    import tf_keras as keras
except ImportError:
    try:
        import keras
    except ImportError:
        from tensorflow import keras

model = keras.models.Sequential([keras.layers.Dense(1, input_shape=(2,))])
model.set_weights([np.array([[2.0], [3.0]]), np.zeros(1)])
answers = []


def handle_request():
    answers.append(model.predict(np.ones((1, 2)), verbose=0).tolist())


worker = threading.Thread(target=handle_request)
worker.start()
worker.join()
assert answers == [[[5.0]]], answers
