import numpy as np
import scikeras.wrappers
import sklearn.model_selection
import sklearn.pipeline
import sklearn.preprocessing
import tensorflow as tf


def build():
    model = tf.keras.Sequential([tf.keras.Input((2,)), tf.keras.layers.Dense(1, "sigmoid")])
    model.compile("sgd", "binary_crossentropy")
    return model


classifier = scikeras.wrappers.KerasClassifier(build, verbose=0)
pipeline = sklearn.pipeline.make_pipeline(sklearn.preprocessing.StandardScaler(), classifier)
x, y = np.random.rand(8, 2), np.arange(8) % 2
scores = sklearn.model_selection.cross_val_score(pipeline, x, y, cv=2, error_score="raise")
assert np.isfinite(scores).all(), scores
