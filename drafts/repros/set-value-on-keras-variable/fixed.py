from tensorflow import keras

model = keras.models.Sequential([keras.layers.Dense(1, input_shape=(1,))])
bias = model.weights[1]
bias.assign([0.5])
assert model.get_weights()[1].tolist() == [0.5]
