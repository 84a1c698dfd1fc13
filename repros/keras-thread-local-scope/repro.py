import threading

import tensorflow as tf

try:
    import tf_keras as keras
except ImportError:
    try:
        import keras
    except ImportError:
        from tensorflow import keras

sizes = []


def handle_request():
    model = keras.models.Sequential([keras.layers.Dense(1, input_shape=(2,))])
    sizes.append(model.count_params())


worker = threading.Thread(target=handle_request)
worker.start()
worker.join()
assert sizes == [3], sizes
