import tensorflow as tf
import tensorflow_io as tfio

audio = tfio.audio.resample(tf.ones([1600]), 16000, 8000)
assert audio.shape == [800], audio.shape
