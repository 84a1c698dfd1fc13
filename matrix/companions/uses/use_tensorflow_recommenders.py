import numpy as np
import tensorflow as tf
import tensorflow_recommenders as tfrs

ids = tf.data.Dataset.range(4).batch(4)


class Retrieval(tfrs.Model):
    def __init__(self):
        super().__init__()
        self.users, self.items = tf.keras.layers.Embedding(4, 2), tf.keras.layers.Embedding(4, 2)
        self.task = tfrs.tasks.Retrieval(
            metrics=tfrs.metrics.FactorizedTopK(ids.map(self.items), [1])
        )

    def compute_loss(self, features, training=False):
        return self.task(self.users(features), self.items(features))


model = Retrieval()
model.compile(tf.keras.optimizers.SGD())
assert np.isfinite(model.fit(ids, verbose=0).history["loss"]).all()
