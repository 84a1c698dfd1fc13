import numpy as np

try:
    import tf_keras as keras
except ImportError:
    try:
        import keras
    except ImportError:
        from tensorflow import keras

inputs = keras.layers.Input(shape=(1,))
frozen = keras.layers.BatchNormalization(trainable=False)
features = frozen(inputs, training=False)
model = keras.models.Model(inputs, keras.layers.Dense(1, kernel_initializer="ones")(features))
model.compile(optimizer="sgd", loss="mae")

# With its stored mean of 0 and variance of 1, the frozen layer passes its input on.
x = np.array([[10.0], [12.0]])
loss = round(float(model.train_on_batch(x, x)), 1)
assert loss == 0.0, "training loss behind a frozen batch norm: expected 0.0, got %s" % loss
