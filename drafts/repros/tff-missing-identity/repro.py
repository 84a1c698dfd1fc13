import tensorflow as tf
import tensorflow_federated as tff

STEPS = 3
FEATURES = 4
UNITS = 2
tf.compat.v1.disable_eager_execution()
spec = (tf.TensorSpec([None, STEPS, FEATURES]), tf.TensorSpec([None, UNITS]))
models = tff.learning if hasattr(tff.learning, "from_keras_model") else tff.learning.models


def build_network():
    return tf.keras.Sequential([tf.keras.layers.LSTM(UNITS, input_shape=(STEPS, FEATURES))])


network = build_network()


def model_fn():
    loss = tf.keras.losses.MeanSquaredError()
    return models.from_keras_model(network, loss=loss, input_spec=spec)


if hasattr(tff.learning, "algorithms"):
    optimizer = tff.learning.optimizers.build_sgdm(0.1)
    process = tff.learning.algorithms.build_weighted_fed_avg(model_fn, optimizer)
    weights = process.get_model_weights(process.initialize())
else:
    process = tff.learning.build_federated_averaging_process(model_fn, tf.keras.optimizers.SGD)
    weights = process.initialize().model
kernel, _, bias = weights.trainable
assert kernel.shape == (FEATURES, 4 * UNITS), kernel.shape
assert list(bias) == [0] * UNITS + [1] * UNITS + [0] * 2 * UNITS, bias
