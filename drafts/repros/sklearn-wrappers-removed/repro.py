import numpy as np
import tensorflow as tf

try:
    from tf_keras.layers import Dense
    from tf_keras.models import Sequential
except ImportError:
    from keras.layers import Dense
    from keras.models import Sequential
    from keras.wrappers.scikit_learn import KerasRegressor
else:
    from tf_keras.wrappers.scikit_learn import KerasRegressor


def build():
    model = Sequential([Dense(1, input_shape=(2,))])
    model.compile("sgd", "mean_squared_error")
    return model


x, y = np.zeros((4, 2), "float32"), np.zeros(4, "float32")
regressor = KerasRegressor(build_fn=build)
regressor.set_params(batch_size=2)
regressor.fit(x, y, verbose=0)
got = regressor.predict(x, verbose=0).ravel().tolist()
assert got == [0, 0, 0, 0], got
