import numpy as np
import tensorflow as tf
from tensorflow import keras


class Net(keras.Sequential):
    def train_step(self, batch):
        x, y = batch
        with tf.GradientTape() as tape:
            predicted = self(x, training=True)
            loss = self.compiled_loss(y, predicted)
        gradients = tape.gradient(loss, self.trainable_weights)
        self.optimizer.apply_gradients(zip(gradients, self.trainable_weights))
        self.compiled_metrics.update_state(y, predicted)
        return {metric.name: metric.result() for metric in self.metrics}


net = Net([keras.Input((1,)), keras.layers.Dense(1, kernel_initializer="ones")])
net.compile("sgd", "mse")
history = net.fit(np.full((2, 1), 7.0), np.full((2, 1), 9.0), verbose=0).history
logged = round(float(history["loss"][0]), 3)
assert logged == 4.0, "loss logged by a custom train_step: expected 4.0, got %s" % logged
