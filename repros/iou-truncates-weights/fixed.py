import tensorflow as tf
from tensorflow import keras

metric = keras.metrics.MeanIoU(num_classes=2, dtype="float32")
weights = tf.constant([0.5, 0.5, 1.5, 1.5])
metric.update_state(tf.constant([0, 0, 1, 1]), tf.constant([0, 1, 1, 1]), sample_weight=weights)

# The two classes have 0.5 / 1 and 3 / 3.5.
iou = round(float(metric.result()), 2)
assert iou == 0.68, "weighted mean IoU: expected 0.68, got %s" % iou
