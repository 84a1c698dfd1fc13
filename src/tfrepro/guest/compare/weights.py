"""Writes down the weights before and after each round, and gives a replay the recorded ones."""

import hashlib
import sys

import numpy as np

from . import frames, pairing, recording, registry

MYPY = False
if MYPY:
    from typing import Any  # noqa: F401

_OWN = "_trainable_weights _non_trainable_weights _trainable_variables _non_trainable_variables"
_by_id = {}  # type: Any
session = {"backend": None}  # type: Any
"""The backend module of a Keras that trains in a graph, through which its variables are reached."""


class Weight:
    def __init__(self, variable, layer, slot):
        # type: (Any, Any, str) -> None
        self.variable, self.layer, self.slot = variable, layer, slot
        self.value, self.file = None, ""  # type: Any, str
        self.moment = None  # type: Any
        """When `value` was last made the recorded one."""
        self.gradients = 0
        self.optimizer = ""

    def key(self, kind, round_number, call=""):
        # type: (str, int, str) -> Any
        return [kind, round_number, self.layer.number, call, self.slot]


def of(variable):
    # type: (Any) -> Any
    return _by_id.get(id(_inner(variable)))


def is_variable(thing):
    # type: (Any) -> bool
    return frames.is_a(_inner(thing), "Variable", "BaseResourceVariable")


def make_equal(layers, kind, round_number):
    # type: (Any, str, int) -> None
    """`kind` is `before` in a round, and `idle` for a layer that is run between two."""
    moment = (kind, round_number)
    for layer in layers:
        _collect(layer)
    due = [each for layer in layers for each in layer.weights if each.moment != moment]
    changes = []
    for weight, value in zip(due, _read(due)):
        if weight.moment is None:
            _describe(weight, value)
        is_known = weight.value is not None and np.array_equal(value, weight.value)
        key = weight.key(kind, round_number)
        other, weight.file = recording.keep(key, lambda v=value: v, weight.file * is_known)
        weight.value, weight.moment = value if other is None else other, moment
        weight.gradients, weight.optimizer = 0, ""
        if other is not None and not np.array_equal(other, value):
            changes.append(weight)
    _write(changes)


def finish(round_number):
    # type: (int) -> bool
    """Write down the weights that the round has changed. Says whether there are any."""
    due = [each for each in _by_id.values() if each.moment == ("before", round_number)]
    has_changed = False
    for weight, value in zip(due, _read(due)):
        if weight.optimizer or not np.array_equal(value, weight.value):
            has_changed = True
            key = weight.key("after", round_number)
            _, weight.file = recording.keep(key, lambda v=value: v, "", False, by=weight.optimizer)
            weight.value = value
    return has_changed


def trainable_bytes(layers):
    # type: (Any) -> int
    for layer in layers:
        _collect(layer)
    variables = [each.variable for layer in layers if _trains(layer) for each in layer.weights]
    return sum(int(np.prod(_shape(each))) * each.dtype.size for each in variables)


def _trains(layer):
    # type: (Any) -> bool
    return bool(getattr(layer.thing, "trainable", True))


def _collect(layer):
    # type: (Any) -> None
    found = {}  # type: Any
    order = []
    for held, place in layer.variables + [(each, None) for each in _held(layer)]:
        variable = _inner(held)
        if is_variable(variable) and id(variable) not in _by_id and id(variable) not in found:
            found[id(variable)] = place
            order.append((variable, registry.short_name(held)))
    if not order:
        return
    taken = [each.slot for each in layer.weights]
    theirs = [
        each
        for each in recording.recorded.get("weight", ())
        if each["layer"] == layer.number and each["slot"] not in taken
    ]
    pairs = pairing.pair_weights(
        [(each["name"], each["shape"]) for each in theirs],
        [(name, _shape(variable)) for variable, name in order],
    )
    for at, (variable, name) in enumerate(order):
        slot = "new " * recording.is_replay() + str(len(layer.weights))
        weight = Weight(variable, layer, theirs[pairs[at]]["slot"] if at in pairs else slot)
        layer.weights.append(weight)
        _by_id[id(variable)] = weight
        recording.note(
            "weight",
            layer=layer.number,
            slot=weight.slot,
            name=name,
            shape=_shape(variable),
            is_float=variable.dtype.is_floating,
            place=found[id(variable)],
        )


def _held(layer):
    # type: (Any) -> Any
    if layer.role == "builtin":
        return list(layer.thing.weights) if layer.thing.built else []
    own = [each for name in _OWN.split() for each in vars(layer.thing).get(name, ())]
    return own + [each for part in layer.parts for each in part.weights]


def _describe(weight, value):
    # type: (Any, Any) -> None
    """Of the values that this stack started with, before they are replaced."""
    if value.dtype.kind == "f" and value.size > 1 and value.min() < value.max():
        digest = hashlib.sha1(value.tobytes()).hexdigest()
        recording.note("start", layer=weight.layer.number, slot=weight.slot, digest=digest)


def _inner(variable):
    # type: (Any) -> Any
    """TensorFlow's variable inside Keras 3's, or inside the one that mixed precision casts."""
    if type(variable).__module__.startswith("keras.src.backend"):
        return variable._value
    return variable._variable if frames.is_a(variable, "AutoCastVariable") else variable


def _shape(variable):
    # type: (Any) -> Any
    return [int(size) for size in variable.shape.as_list()]


def _read(weights):
    # type: (Any) -> Any
    variables = [each.variable for each in weights]
    if session["backend"]:
        return map(np.asarray, sys.modules[session["backend"]].batch_get_value(variables))
    return (np.asarray(each.numpy()) for each in variables)


def _write(weights):
    # type: (Any) -> None
    if session["backend"]:
        sys.modules[session["backend"]].batch_set_value([(w.variable, w.value) for w in weights])
    else:
        for weight in weights:
            weight.variable.assign(weight.value)
    for layer in {weight.layer for weight in weights}:
        if frames.is_a(layer.thing, "Normalization") and hasattr(layer.thing, "finalize_state"):
            layer.thing.finalize_state()  # it computes with copies of its weights
