import tensorflow as tf
from tensorflow import keras

weight, optimizer = tf.Variable(0.0), keras.optimizers.SGD(0.5, momentum=0.5)
tf.train.Checkpoint(weight=weight).restore("./ckpt").expect_partial()
reader = tf.train.load_checkpoint("./ckpt")
optimizer.build([weight])
optimizer.iterations.assign(reader.get_tensor("optimizer/iter/.ATTRIBUTES/VARIABLE_VALUE"))
key = "weight/.OPTIMIZER_SLOT/optimizer/momentum/.ATTRIBUTES/VARIABLE_VALUE"
optimizer.momentums[0].assign(reader.get_tensor(key))

# With no gradient, only the restored momentum moves the weight.
optimizer.apply_gradients([(tf.constant(0.0), weight)])
value = float(weight.numpy())
assert value == 0.25, "weight moved by restored momentum: expected 0.25, got %s" % value
