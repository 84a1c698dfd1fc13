import numpy as np

try:
    import tf_keras as keras
except ImportError:
    try:
        import keras
    except ImportError:
        from tensorflow import keras

model = keras.models.Sequential([keras.layers.Dense(1, input_shape=(1,))])
model.set_weights([np.array([[2.0]]), np.array([3.0])])
model.save_weights("model.weights.h5")
model.set_weights([np.zeros((1, 1)), np.zeros(1)])
model.load_weights("model.weights.h5")

loaded = [weight.item() for weight in model.get_weights()]
assert loaded == [2.0, 3.0], loaded
