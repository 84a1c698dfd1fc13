"""Predicting with whatever a route loaded: a Keras model, a layer or a bare function."""

import numpy as np
import tensorflow as tf
from tfrepro_inputs import signature

MYPY = False
if MYPY:
    from typing import Any  # noqa: F401


def is_eager():
    # type: () -> bool
    return hasattr(tf, "executing_eagerly") and bool(tf.executing_eagerly())


def with_text(arrays):
    # type: (Any) -> Any
    as_text = tf.constant if is_eager() else np.asarray  # Keras 3 takes text only as a tensor
    return [as_text(a.astype(object)) if a.dtype.kind in "SU" else a for a in arrays]


def arranged(model, names, arrays):
    # type: (Any, Any, Any) -> Any
    """As a Keras model takes them: alone, in a list or in a dictionary."""
    if not getattr(model, "inputs", None):
        if len(arrays) > 1 and "arr_0" not in names:
            return dict(zip(names, arrays))
    elif isinstance(getattr(model, "input", None), dict):
        return dict(zip(sorted(model.input), arrays))
    return arrays if len(arrays) > 1 else arrays[0]


def call(model, names, arrays):
    # type: (Any, Any, Any) -> None
    """Runs each layer's Python, which `predict` would compile."""
    arrays = [a.astype("float32") if a.dtype == "float64" else a for a in arrays]
    model(arranged(model, names, [tf.convert_to_tensor(a) for a in with_text(arrays)]))


def predict(model, names, arrays, job):
    # type: (Any, Any, Any, Any) -> Any
    """The outputs' names, and the outputs."""
    arrays = with_text(arrays)
    if job["keras"] and hasattr(model, "predict"):
        feed = arranged(model, names, arrays)
        for layer in model.layers:
            if getattr(layer, "stateful", False):
                layer.reset_states()
        fixed = [shape[0] for _, shape, _ in signature(model, job) if shape]
        rows = (fixed[0] if fixed else None) or 32  # Keras 2.0 takes no None for its default
        outputs = model.predict(feed, batch_size=rows, verbose=0)
    else:
        keys = [name for name, _, _ in signature(model, job)]
        feed = dict(zip(names if set(names) == set(keys) else keys, arrays))
        if hasattr(model, "feed_tensors"):
            outputs = model(feed)
        else:
            tensors = {key: tf.convert_to_tensor(array) for key, array in feed.items()}
            if not hasattr(model, "call_endpoint"):
                outputs = model(**tensors)
            else:
                outputs = model(tensors if len(keys) > 1 else tensors[keys[0]])
    flat = flattened(outputs)
    labels = sorted(outputs) if isinstance(outputs, dict) else getattr(model, "output_names", None)
    if not labels or len(labels) != len(flat):
        labels = ["output_%d" % (at + 1) for at in range(len(flat))]
    return list(labels), flat


def flattened(outputs):
    # type: (Any) -> Any
    if isinstance(outputs, dict):
        outputs = [outputs[key] for key in sorted(outputs)]
    if isinstance(outputs, (list, tuple)):
        return [array for each in outputs for array in flattened(each)]
    array = np.asarray(outputs)
    if array.dtype.kind == "O":
        return [array.astype("S")]
    return [array.astype("float32") if array.dtype.kind == "V" else array]  # V is bfloat16
