"""Taps: ops that pass a tensor and its gradient through the recording, eagerly or in a graph."""

import itertools

import numpy as np
import tensorflow as tf

from . import frames, recording

MYPY = False
if MYPY:
    from typing import Any  # noqa: F401

_KERAS_MARKS = ("_keras_mask", "_keras_logits", "_uses_learning_phase", "_keras_shape")
_v1 = getattr(getattr(tf, "compat", None), "v1", tf)
_order = itertools.count()
sites_by_op = {}  # type: Any


class Site:
    """One call of a layer. In a graph it is made once, and is given its numbers for each step."""

    def __init__(self, layer, parent, facts):
        # type: (Any, Any, Any) -> None
        self.layer, self.parent, self.facts, self.order = layer, parent, facts, next(_order)
        self.key = None  # type: Any
        """Its round, owner and call, or None while the graph runs for some other purpose."""
        self.draws = 0
        self.visits = {}  # type: Any

    def keep(self, kind, slot, read, file=""):
        # type: (str, str, Any, str) -> Any
        if not self.key:
            return None, ""
        if kind.endswith("gradient"):  # a tape may be asked more than once
            visit = self.visits[kind, slot] = self.visits.get((kind, slot), -1) + 1
            slot = "%s/%d" % (slot, visit)
        return recording.keep([kind] + self.key + [slot], read, file)


def is_eager(thing):
    # type: (Any) -> bool
    return type(thing).__name__ == "EagerTensor"


def is_dense(thing):
    # type: (Any) -> bool
    return isinstance(thing, tf.Tensor) and thing.dtype.name not in ("resource", "variant")


def is_symbolic(thing):
    # type: (Any) -> bool
    return frames.is_a(thing, "KerasTensor") or (is_dense(thing) and not is_eager(thing))


def leaves(structure):
    # type: (Any) -> Any
    if isinstance(structure, dict):
        structure = [structure[key] for key in sorted(structure, key=str)]
    if isinstance(structure, (list, tuple)):
        return [leaf for each in structure for leaf in leaves(each)]
    return [structure]


def mapped(change, structure):
    # type: (Any, Any) -> Any
    """In the order of `leaves`. What has not changed is the very same object."""
    if isinstance(structure, dict):
        new = {key: mapped(change, structure[key]) for key in sorted(structure, key=str)}
        if all(new[key] is structure[key] for key in new):
            return structure
        return type(structure)({key: new[key] for key in structure})
    if isinstance(structure, (list, tuple)):
        items = [mapped(change, each) for each in structure]
        if all(item is structure[at] for at, item in enumerate(items)):
            return structure
        if hasattr(structure, "_fields"):
            return type(structure)(*items)
        return tuple(items) if isinstance(structure, tuple) else items
    return change(structure)


def tap(site, kind, slot, tensor):
    # type: (Any, str, str, Any) -> Any
    """Anything that is no tensor passes as it is."""
    if frames.is_a(tensor, "RaggedTensor"):
        return tensor.with_flat_values(tap(site, kind, slot, tensor.flat_values))
    if not is_dense(tensor):
        return tensor
    if not is_eager(tensor) and tensor.op.type in ("Softmax", "Sigmoid") and kind == "output":
        # Keras's losses look for this op, to get at the logits.
        seen = replaced(lambda read, file: site.keep(kind, slot, read), tensor)
        logits = tap(site, kind, slot + " logits", tensor.op.inputs[0])
        with tf.control_dependencies([seen]):
            again = (tf.nn.softmax if tensor.op.type == "Softmax" else tf.sigmoid)(logits)
        return _marked(again, tensor)
    tapped = replaced(
        lambda read, file: site.keep(kind, slot, read, file),
        tensor,
        lambda read, file: site.keep(kind + "-gradient", slot, read, file),
    )
    if not is_eager(tensor):
        sites_by_op[tapped.op] = site
    _marked(tapped, tensor)
    if kind == "output" and hasattr(tensor, "_keras_logits"):
        tapped._keras_logits = tap(site, kind, slot + " logits", tensor._keras_logits)
    return tapped


def replaced(forward, tensor, backward=None):
    # type: (Any, Any, Any) -> Any
    """The tensor with other values and its own gradient. Both functions act as `keep` does."""
    files = [""]

    def run(x):
        # type: (Any) -> Any
        if not is_eager(x):
            return _in_graph(forward, x)
        array, files[0] = forward(x.numpy, getattr(x, "_tfrepro_file", ""))
        return tf.identity(x) if array is None else tf.convert_to_tensor(array, x.dtype)

    def differentiate(gradient):
        # type: (Any) -> Any
        if backward is None or is_eager(gradient) != is_eager(tensor):
            return gradient  # a Jacobian is traced, even when all else is eager
        return replaced(backward, tf.convert_to_tensor(gradient))

    if tensor.dtype.is_floating:
        result = tf.custom_gradient(lambda x: (run(x), differentiate))(tensor)
    else:
        result = run(tensor)
    if files[0]:
        result._tfrepro_file = files[0]  # the next layer's input need not be written again
    return result


def _in_graph(forward, tensor):
    # type: (Any, Any) -> Any
    def run(own):
        # type: (Any) -> Any
        array = forward(lambda: own, "")[0]
        return np.array(own if array is None else array)

    result = _v1.py_func(run, [tensor], tensor.dtype.base_dtype)
    result.set_shape(tensor.shape)
    return result


def _marked(new, old):
    # type: (Any, Any) -> Any
    for mark in _KERAS_MARKS:
        if hasattr(old, mark):
            setattr(new, mark, getattr(old, mark))
    return new
