import tensorflow as tf
from tensorflow import keras

y_true = tf.constant([[0.0, 0.0], [1.0, 1.0], [2.0, 2.0], [3.0, 3.0]])

metric = keras.metrics.R2Score(num_regressors=2)
metric.update_state(y_true, y_true + 0.5)

# R2 is 0.8, with 4 samples and 2 regressors.
score = round(float(metric.result()), 2)
assert score == 0.4, "adjusted R2 of two outputs: expected 0.4, got %s" % score
