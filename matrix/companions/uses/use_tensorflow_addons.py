import numpy as np
import tensorflow as tf
import tensorflow_addons as tfa

layers = [tf.keras.layers.Dense(4), tfa.layers.GroupNormalization(2)]
model = tf.keras.Sequential([*layers, tf.keras.layers.Dense(2, "softmax")])
model.compile(tfa.optimizers.AdamW(1e-4), "mse", metrics=[tfa.metrics.F1Score(2, "macro")])
assert np.isfinite(model.train_on_batch(np.eye(2), np.eye(2))).all()
