"""Gives a replay the recorded run's batches."""

import numpy as np
import tensorflow as tf

from . import frames, recording, rounds, seeds, tensors
from .rounds import clock

MYPY = False
if MYPY:
    from typing import Any  # noqa: F401

ROLES = ("inputs", "targets", "sample weights")
_MOST_VALUES = 400000
"""In the inputs of one batch. A network's layers put out some hundred times as many."""
_IDLE_ELEMENTS = 8


def give(role, slot, leaf, same_rows=False):
    # type: (str, str, Any, bool) -> Any
    if frames.is_a(leaf, "RaggedTensor", "SparseTensor"):
        parts = tf.nest.flatten(leaf, expand_composites=True)
        parts = [give(role, "%s.%d" % (slot, at), part) for at, part in enumerate(parts)]
        return tf.nest.pack_sequence_as(leaf, parts, expand_composites=True)
    key = ["labels" if same_rows else "batch", clock.round, "", role, slot]
    facts = {"is_random": seeds.data["is_random"], "place": frames.place()}
    if isinstance(leaf, np.ndarray):
        other = recording.keep(key, lambda: leaf, **facts)[0]
        return leaf if other is None else other
    if tensors.is_eager(leaf) and tensors.is_dense(leaf):
        return tensors.replaced(lambda read, file: recording.keep(key, read, **facts), leaf)
    return leaf


def give_batch(model, parts):
    # type: (Any, Any) -> Any
    """`parts` has a structure for each role. A dict's items go by name, and others by position."""
    rows = _rows_to_keep(model, tensors.leaves(parts[:1]))
    given = []
    for at, part in enumerate(parts):
        role = ROLES[at] if at < len(ROLES) else "part %d" % at
        names = sorted(part, key=str) if isinstance(part, dict) else []
        count = len(tensors.leaves(part))
        slots = iter(names if len(names) == count else range(count))

        def change(leaf, role=role, slots=slots):
            # type: (Any, str, Any) -> Any
            is_cut = rows and len(getattr(leaf, "shape", ()))
            return give(role, str(next(slots)), leaf[:rows] if is_cut else leaf)

        given.append(tensors.mapped(change, part))
    return given


def _rows_to_keep(model, inputs):
    # type: (Any, Any) -> int
    """0 for all. A custom step or a stateful model may rely on the size of its batch."""
    if not all(tensors.is_eager(each) or isinstance(each, np.ndarray) for each in inputs):
        return 0
    size = sum(int(np.prod(each.shape)) for each in inputs)
    is_custom = hasattr(model, "train_step") and not frames.is_the_librarys(type(model).train_step)
    if size <= _MOST_VALUES or is_custom:
        return 0
    if any(
        tf.TensorShape(each.shape).as_list()[0] for each in getattr(model, "inputs", None) or ()
    ):
        return 0
    rows = int(inputs[0].shape[0])
    kept = max(2, rows * _MOST_VALUES // size)
    if kept < rows:
        recording.note("cut", rows=rows, kept=kept)
    return kept


def on_next(original, iterator):
    # type: (Any, Any) -> Any
    """An element of a `tf.data.Dataset`, in a loop of the user's own."""
    element = original(iterator)
    if clock.quiet or not (rounds.is_our_thread() and tf.executing_eagerly()):
        return element
    takers = (each for each in frames.callers() if "/data/ops/" not in each[1])
    if next(takers, (None, "", "library"))[2] == "library":
        return element
    if clock.losses and not clock.tapes:
        rounds.end()
    nth = rounds.count("element")
    if nth >= _IDLE_ELEMENTS:
        return element
    slots = iter(range(len(tensors.leaves(element))))
    return tensors.mapped(lambda leaf: give("element", "%d %d" % (nth, next(slots)), leaf), element)


def on_shuffle(original, dataset, *args, **kwargs):
    # type: (Any, Any, *Any, **Any) -> Any
    """Unshuffled, both stacks should make the same batches, so these can be compared too."""
    return dataset


def on_python_op(original, *args, **kwargs):
    # type: (Any, *Any, **Any) -> Any
    """Each Keras looks ahead by another number of batches, which Python in a pipeline remembers."""
    if any("/data/ops/" in file for _, file, _ in frames.callers()):
        seeds.data["is_random"] = True
    return original(*args, **kwargs)
