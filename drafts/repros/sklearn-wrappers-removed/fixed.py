import numpy as np
import tensorflow as tf

try:
    from tf_keras.layers import Dense
    from tf_keras.models import Sequential
except ImportError:
    from keras.layers import Dense
    from keras.models import Sequential


class KerasRegressor:
    def __init__(self, build_fn, batch_size=32):
        self.build_fn, self.batch_size = build_fn, batch_size

    def get_params(self, deep=True):
        return {"build_fn": self.build_fn, "batch_size": self.batch_size}

    def set_params(self, **params):
        vars(self).update(params)
        return self

    def fit(self, x, y, **options):
        self.model_ = self.build_fn()
        self.model_.fit(x, y, batch_size=self.batch_size, **options)
        return self

    def predict(self, x, **options):
        return self.model_.predict(x, **options).squeeze(-1)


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

# A grid search copies the estimator through its parameters.
assert KerasRegressor(**regressor.get_params()).batch_size == 2
