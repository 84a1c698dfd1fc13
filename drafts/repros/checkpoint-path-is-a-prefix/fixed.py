try:
    import tensorflow.compat.v1 as tf
except ImportError:
    import tensorflow as tf

with tf.Graph().as_default(), tf.Session() as session:
    weight = tf.Variable(2.0, name="weight")
    session.run(weight.initializer)
    tf.train.Saver().save(session, "./model.ckpt")

reader = tf.train.NewCheckpointReader("./model.ckpt")
assert reader.get_tensor("weight") == 2.0
