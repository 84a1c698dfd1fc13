import tensorflow as tf
from tensorflow import keras

weight, optimizer = tf.Variable(1.0), keras.optimizers.SGD(0.5, momentum=0.5)
optimizer.apply_gradients([(tf.constant(1.0), weight)])
tf.train.Checkpoint(weight=weight, optimizer=optimizer).write("./ckpt")
