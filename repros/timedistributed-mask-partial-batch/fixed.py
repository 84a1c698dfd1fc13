import numpy as np

try:
    from tensorflow import keras
except ImportError:
    import keras


class EachStep(keras.layers.TimeDistributed):
    def call(self, inputs, training=None):
        return super(EachStep, self).call(inputs, training=training)


tokens = keras.layers.Input(shape=(2,), dtype="int32")
embedded = keras.layers.Embedding(2, 1, mask_zero=True)(tokens)
tags = EachStep(keras.layers.Dense(1))(embedded)
model = keras.models.Model(tokens, tags)
model.set_weights([np.ones_like(weight) for weight in model.get_weights()])

# Three samples in batches of two: the batch size is not known while the graph is traced.
predicted = model.predict(np.ones((3, 2), "int32"), batch_size=2, verbose=0)
assert predicted.tolist() == [[[2.0], [2.0]]] * 3, predicted

# The layers after it still get the mask: the padded step does not count.
model.layers[1].set_weights([np.array([[5.0], [1.0]])])
mean = keras.models.Model(tokens, keras.layers.GlobalAveragePooling1D()(tags))
assert mean(np.array([[1, 0]])).numpy().tolist() == [[2.0]]
