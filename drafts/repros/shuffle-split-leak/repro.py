import tensorflow as tf

SAMPLES = 100

if hasattr(tf, "enable_eager_execution"):
    tf.enable_eager_execution()

data = tf.data.Dataset.range(SAMPLES).shuffle(SAMPLES)
training = {int(sample) for sample in data.take(SAMPLES // 2)}
validation = {int(sample) for sample in data.skip(SAMPLES // 2)}

leaked = "some" if training & validation else "none"
assert leaked == "none", "validation samples seen in training: expected none, got %s" % leaked
