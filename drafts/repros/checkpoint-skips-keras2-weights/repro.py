import tensorflow as tf
from tensorflow import keras

model = keras.Sequential([keras.layers.Dense(1, input_shape=(2,), kernel_initializer="zeros")])
tf.train.Checkpoint(model=model).restore("./ckpt")
kernel = model.get_weights()[0].ravel().tolist()
assert kernel == [1.0, 2.0], "kernel restored by Checkpoint: expected [1.0, 2.0], got %s" % kernel
