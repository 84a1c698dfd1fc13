import numpy as np
from tensorflow import keras

for target in (1.0, 100.0):
    stop = keras.callbacks.EarlyStopping(monitor="loss", patience=1)
    dense = keras.layers.Dense(1, kernel_initializer="zeros", input_shape=(1,))
    model = keras.models.Sequential([dense])
    model.compile("sgd", "mse")
    x, y = np.ones((1, 1)), np.full((1, 1), target)
    epochs = len(model.fit(x, y, epochs=4, callbacks=[stop], verbose=0).epoch)

# The second model improves in every epoch, but never reaches the first one's loss.
assert epochs == 4, "epochs with a reused EarlyStopping: expected 4, got %d" % epochs
