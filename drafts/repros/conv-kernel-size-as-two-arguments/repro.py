import tensorflow as tf

try:
    import tf_keras as keras
except ImportError:
    try:
        import keras
    except ImportError:
        from tensorflow import keras

model = keras.models.Sequential([keras.layers.Conv2D(1, 3, 3, input_shape=(9, 9, 1))])
width = model.output_shape[2]
assert width == 7, "width after Conv2D(1, 3, 3): expected 7, got %d" % width
