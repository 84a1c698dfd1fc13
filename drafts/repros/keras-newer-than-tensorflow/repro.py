from tensorflow.keras import layers

units = layers.Dense(2).units
assert units == 2, units
