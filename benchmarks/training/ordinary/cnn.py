import numpy as np
from tensorflow import keras
from tensorflow.keras import layers

x = np.random.rand(512, 28, 28, 1).astype("float32")
y = keras.utils.to_categorical(np.random.randint(0, 10, 512), 10)
model = keras.Sequential()
model.add(layers.Conv2D(16, 3, activation="relu", input_shape=(28, 28, 1)))
model.add(layers.MaxPooling2D())
model.add(layers.Conv2D(16, 3, activation="relu"))
model.add(layers.MaxPooling2D())
model.add(layers.Flatten())
model.add(layers.Dropout(0.5))
model.add(layers.Dense(10, activation="softmax"))
model.compile(
    keras.optimizers.SGD(0.01, momentum=0.9), "categorical_crossentropy", metrics=["accuracy"]
)
model.fit(x, y, batch_size=32, epochs=20, callbacks=[keras.callbacks.EarlyStopping("loss")])
