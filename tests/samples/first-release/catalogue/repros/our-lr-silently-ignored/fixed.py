try:
    from tensorflow import keras
except ImportError:
    import keras

optimizer = keras.optimizers.Adam(learning_rate=0.5)

config = optimizer.get_config()
rate = round(float(config.get("learning_rate", config.get("lr"))), 6)
assert rate == 0.5, "learning rate: expected 0.5, got %s" % rate
