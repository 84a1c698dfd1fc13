import pytest

from tfrepro.running.preload import modules_to_preload

FALLBACK = "try:\n import keras\nexcept ImportError:\n from tensorflow import keras\n"


@pytest.mark.parametrize(
    ("source", "installed", "expected"),
    [
        ('"doc"\nimport os, numpy\nimport tensorflow as tf\nimport h5py\nf()', "", "tensorflow"),
        ("from keras.layers import Dense\nimport tensorflow", "keras", "keras"),
        (FALLBACK, "keras", "keras"),
        (FALLBACK, "", "tensorflow"),
        ("import warnings\nwarnings.simplefilter('error')\nimport tensorflow", "", ""),
        ("import tensorflow\nx = 1\nimport keras", "keras", ""),
        ("import tensorflow\ndef f():\n import keras", "keras", ""),
        ("import tensorflow, os\nos.environ['A'] = '1'", "", ""),
        ("from os import environ\nimport tensorflow", "", ""),
        ("import tensorflow, sys\nprint(sys.modules)", "", ""),
        ("import pyarrow\nimport tensorflow", "", ""),
        ("import tensorflow\nprint 'Python 2'", "", ""),
        ("import tensorflow\nimport tensorflow_federated", "tensorflow_federated", "tensorflow"),
        ("import numpy", "", ""),
    ],
)
def test_only_scripts_that_cannot_tell_are_forked(source, installed, expected):
    found = modules_to_preload(source.encode(), {"tensorflow", installed})
    assert found == tuple(expected.split())
