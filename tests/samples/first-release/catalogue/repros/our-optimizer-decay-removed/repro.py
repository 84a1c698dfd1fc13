import numpy as np

try:
    from tensorflow import keras
except ImportError:
    import keras

model = keras.models.Sequential([keras.layers.Dense(1, input_shape=(1,))])
model.set_weights([np.zeros((1, 1)), np.array([2.0])])
optimizer = keras.optimizers.SGD(0.3, decay=1.0)
model.compile(optimizer, "mae")

# The bias has a gradient of -1, so each step moves it by the current learning rate.
biases = []
for _ in range(3):
    model.train_on_batch(np.zeros((1, 1)), np.array([[100.0]]))
    biases.append(float(model.get_weights()[1][0]))
step = round(biases[2] - biases[1], 3)
assert 0 < step <= 0.1, "step size under decay=: expected at most 0.1, got %s" % step
