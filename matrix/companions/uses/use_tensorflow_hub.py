import numpy as np
import tensorflow as tf
import tensorflow_hub as hub


class Doubler(tf.Module):
    @tf.function(input_signature=[tf.TensorSpec([None, 2])])
    def __call__(self, x):
        return 2 * x


tf.saved_model.save(Doubler(), "doubler")
model = tf.keras.Sequential([tf.keras.Input((2,)), hub.KerasLayer("doubler")])
assert model.predict(np.ones((1, 2)), verbose=0).tolist() == [[2, 2]]
