try:
    import tensorflow.compat.v1 as tf
except ImportError:
    import tensorflow as tf

with tf.Graph().as_default(), tf.Session() as session:
    weight = tf.Variable(2.0, name="weight")
    session.run(weight.initializer)
    saver = tf.train.Saver()
    saver.save(session, "./model.ckpt", global_step=100)

    session.run(weight.assign(0.0))
    saver.restore(session, "./model.ckpt")
    assert session.run(weight) == 2.0
