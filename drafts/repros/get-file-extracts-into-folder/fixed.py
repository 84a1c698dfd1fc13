import os
import zipfile

from tensorflow import keras

with zipfile.ZipFile("source.zip", "w") as archive:
    archive.writestr("table/rows.csv", "1,2")
origin = "file://" + os.path.abspath("source.zip")

path = keras.utils.get_file("table.zip", origin, extract=True, cache_dir=".")
folder = path if os.path.isdir(path) else os.path.dirname(path)
with open(os.path.join(folder, "table", "rows.csv")) as rows:
    assert rows.read() == "1,2"
