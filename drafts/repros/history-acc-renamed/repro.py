import numpy as np
import tensorflow as tf

try:
    import tf_keras as keras
except ImportError:
    try:
        import keras
    except ImportError:
        from tensorflow import keras

model = keras.models.Sequential([keras.layers.Dense(1, input_shape=(1,))])
model.set_weights([np.ones((1, 1)), np.zeros(1)])
model.compile("sgd", "mse", metrics=["accuracy"])
history = model.fit(np.ones((1, 1)), np.ones((1, 1)), verbose=0).history
assert history["acc"][0] == 1.0, history
