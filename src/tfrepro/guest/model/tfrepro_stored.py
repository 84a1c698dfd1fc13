"""The arrays in a file, as digests by which the host can tell which of them reached a model."""

import hashlib
import os
import zipfile

import numpy as np
import tensorflow as tf

MYPY = False
if MYPY:
    from typing import Any  # noqa: F401


def digest(array):
    # type: (Any) -> str
    """Empty for text. Keras casts what it loads, so the type does not count."""
    array = np.asarray(array)
    if array.dtype.kind in "OSU":
        return ""
    return hashlib.sha256(np.real(array).astype("float32").tobytes()).hexdigest()[:20]


def digests(path, format):
    # type: (str, str) -> Any
    """By each array's name in the file."""
    if format == "savedmodel":
        path = os.path.join(path, "variables", "variables")
        return in_checkpoint(path) if os.path.exists(path + ".index") else {}
    if format == "checkpoint":
        return in_checkpoint(path)
    if format == "keras" and os.path.isdir(path):
        return in_hdf5(os.path.join(path, "model.weights.h5"))
    if format == "keras":
        with zipfile.ZipFile(path) as archive:
            return in_hdf5(archive.extract("model.weights.h5"))
    return in_hdf5(path)


def in_checkpoint(prefix):
    # type: (str) -> Any
    reader = tf.train.NewCheckpointReader if hasattr(tf.train, "NewCheckpointReader") else None
    opened = (reader or tf.train.load_checkpoint)(prefix)
    # A dataset's iterator is a variant, which Python cannot read.
    types = getattr(opened, "get_variable_to_dtype_map", dict)()  # type: Any
    return {
        name: digest(opened.get_tensor(name))
        for name in opened.get_variable_to_shape_map()
        if getattr(types.get(name), "name", "") != "variant"
    }


def in_hdf5(path):
    # type: (str) -> Any
    import h5py

    found = {}

    def read(name, item):
        # type: (str, Any) -> None
        if isinstance(item, h5py.Dataset):
            found[name] = digest(item[()])

    with h5py.File(path, "r") as stream:
        stream.visititems(read)
    return found
