"""tf1.14.0-keras2.2.5-py3.7 tf2.0.4-keras2.3.1-py3.7"""

import keras
import numpy as np
from keras import layers

model = keras.models.Sequential()
model.add(layers.Conv2D(4, 3, activation="relu", input_shape=(8, 8, 1)))
model.add(layers.BatchNormalization())
model.add(layers.Flatten())
model.add(layers.Dropout(0.25))
model.add(layers.Dense(3, activation="softmax", kernel_regularizer=keras.regularizers.l2(0.01)))
model.compile("adam", "categorical_crossentropy", metrics=["accuracy"])
y = np.eye(3)[np.random.randint(0, 3, 200)]
model.fit(np.random.rand(200, 8, 8, 1), y, epochs=5, validation_split=0.1)
