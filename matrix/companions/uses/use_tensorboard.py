import tensorboard.backend.event_processing.event_accumulator as reading
import tensorboard.default
import tensorflow as tf

with tf.summary.create_file_writer("logs").as_default():
    tf.summary.scalar("loss", 0.5, step=1)
    tf.summary.flush()

(event,) = reading.EventAccumulator("logs").Reload().Tensors("loss")
assert tf.make_ndarray(event.tensor_proto) == 0.5
assert tensorboard.default.get_plugins()
