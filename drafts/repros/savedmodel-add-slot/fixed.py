import tensorflow as tf

with tf.compat.v1.Session(graph=tf.Graph()) as session:
    saved = tf.compat.v1.saved_model.load(session, ["serve"], "with_optimizer")
    serving = saved.signature_def["serving_default"]
    (x,), (y,) = serving.inputs.values(), serving.outputs.values()
    result = session.run(y.name, {x.name: [[1.0, 1.0]]}).tolist()
assert result == [[3.5]], result
