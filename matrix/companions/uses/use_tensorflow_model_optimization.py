import numpy as np
import tensorflow as tf
import tensorflow_model_optimization as tfmot

model = tf.keras.Sequential([tf.keras.Input((2,)), tf.keras.layers.Dense(2)])
quantized = tfmot.quantization.keras.quantize_model(model)
quantized.compile("sgd", "mse")
assert np.isfinite(quantized.train_on_batch(np.eye(2), np.eye(2)))
pruned = tfmot.sparsity.keras.prune_low_magnitude(model)
assert pruned(np.eye(2, dtype="float32"), training=False).shape == (2, 2)
