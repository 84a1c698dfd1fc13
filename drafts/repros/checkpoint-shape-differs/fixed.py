try:
    import tensorflow.compat.v1 as tf
except ImportError:
    import tensorflow as tf

with tf.Graph().as_default(), tf.Session() as session:
    body, head = tf.Variable(2.0, name="body"), tf.Variable([1.0, 1.0], name="head")
    session.run(tf.global_variables_initializer())
    tf.train.Saver().save(session, "./model.ckpt")

with tf.Graph().as_default(), tf.Session() as session:
    # The same model, for three classes in place of two.
    body, head = tf.Variable(0.0, name="body"), tf.Variable([0.0, 0.0, 0.0], name="head")
    session.run(tf.global_variables_initializer())
    tf.train.Saver([body]).restore(session, "./model.ckpt")
    assert session.run(body) == 2.0
    size = session.run(head).size
    assert size == 3, "size of a restored variable: expected 3, got %d" % size
