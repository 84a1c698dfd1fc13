import tensorflow as tf
from tensorflow import keras

labels = tf.constant([0, -1])
probabilities = tf.constant([[0.5, 0.5], [0.5, 0.5]])

metric = keras.metrics.SparseCategoricalCrossentropy(ignore_class=-1)
metric.update_state(labels, probabilities)

value = round(float(metric.result()), 2)
assert value == 0.69, "crossentropy without the ignored class: expected 0.69, got %s" % value
