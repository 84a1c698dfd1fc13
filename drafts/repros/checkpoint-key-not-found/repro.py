try:
    import tensorflow.compat.v1 as tf
except ImportError:
    import tensorflow as tf


def build():
    return tf.Variable(2.0, name="weight")


with tf.Graph().as_default(), tf.Session() as session:
    weight = build()
    session.run(weight.initializer)
    tf.train.Saver().save(session, "./model.ckpt")

with tf.Graph().as_default(), tf.Session() as session:
    # As when a notebook's cell is run twice: the second variable is named weight_1.
    build()
    weight = build()
    tf.train.Saver().restore(session, "./model.ckpt")
    assert session.run(weight) == 2.0
