import tensorflow as tf


def tversky(y_true, y_pred, alpha=0.1, beta=0.9):
    hits = tf.reduce_sum(y_true * y_pred)
    false_positives, false_negatives = tf.reduce_sum(y_pred) - hits, tf.reduce_sum(y_true) - hits
    return 1 - hits / (hits + alpha * false_positives + beta * false_negatives + 1e-7)


loss = round(float(tversky(tf.constant([[1.0, 0.0]]), tf.constant([[1.0, 1.0]]))), 2)
assert loss == 0.09, "Tversky loss of a false positive: expected 0.09, got %s" % loss
