try:
    from tf_keras.preprocessing.image import ImageDataGenerator
    from tf_keras.preprocessing.text import Tokenizer
except ImportError:
    from keras.preprocessing.image import ImageDataGenerator
    from keras.preprocessing.text import Tokenizer

images = ImageDataGenerator(rescale=0.5)
words = Tokenizer()
words.fit_on_texts(["red red blue"])
got = (images.rescale, words.texts_to_sequences(["blue red"]))
assert got == (0.5, [[2, 1]]), got
