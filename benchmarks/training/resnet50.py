import numpy as np
from tensorflow import keras

model = keras.applications.ResNet50(weights=None)
model.compile(keras.optimizers.SGD(0.01, momentum=0.9), "sparse_categorical_crossentropy")
images = np.random.rand(128, 224, 224, 3).astype("float32")
model.fit(images, np.random.randint(0, 1000, 128), batch_size=32, epochs=90)
