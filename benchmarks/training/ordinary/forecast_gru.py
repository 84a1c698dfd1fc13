import numpy as np
from tensorflow import keras
from tensorflow.keras import layers

series = np.sin(np.arange(600) / 10) + np.random.normal(0, 0.1, 600)
data = keras.utils.timeseries_dataset_from_array(
    series[:-8, None], series[8:], 8, batch_size=16, shuffle=True
)
model = keras.Sequential(
    [keras.Input((8, 1)), layers.GRU(8, return_sequences=True), layers.GRU(8), layers.Dense(1)]
)
model.compile("rmsprop", "mse", metrics=["mae"])
model.fit(data, epochs=10)
