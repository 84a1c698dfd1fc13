"""A model's layers and weights as numbered lists, on any Keras. `models/layers.py` pairs them."""

import re
import sys

import numpy as np
import tensorflow as tf
from tfrepro_predict import flattened, is_eager
from tfrepro_stored import digest

MYPY = False
if MYPY:
    from typing import Any  # noqa: F401

# Where Keras lists a layer's parts a second time, in an order that differs between releases.
BOOKKEEPING = re.compile(
    r"_self_|_serialized|_obj_reference|_tracker|keras_api|_?layers$|_unconditional|_checkpoint"
    r"|_(non_)?trainable_|_?(regularization_)?losses$|(trainable_)?variables$|_compiled_trainable"
)
UNSET_INTEGER = 113


def is_a(thing, name):
    # type: (Any, str) -> bool
    """By the class's name, since a stack may have three packages that each define it."""
    return any(base.__name__ == name for base in type(thing).__mro__)


def is_graph(layer):
    # type: (Any) -> bool
    known = is_a(layer, "Sequential") or is_a(layer, "Functional") or is_a(layer, "Container")
    return known or bool(getattr(layer, "_is_graph_network", False))


def is_lookup(thing):
    # type: (Any) -> bool
    return hasattr(thing, "get_vocabulary") and hasattr(thing, "set_vocabulary")


def held(path, value, depth=0):
    # type: (str, Any, int) -> Any
    if depth < 4 and isinstance(value, dict):
        items = sorted(value.items(), key=lambda item: str(item[0]))  # type: Any
    elif depth < 4 and isinstance(value, (list, tuple)):
        items = enumerate(value)
    else:
        return [(path, value)]
    return [pair for key, each in items for pair in held("%s[%s]" % (path, key), each, depth + 1)]


def attributes(layer):
    # type: (Any) -> Any
    """What a layer holds, each with a name such as `blocks[0]`. Public names come first."""
    names = sorted(vars(layer), key=lambda name: (name.startswith("_"), name))
    names = [name for name in names if not BOOKKEEPING.match(name)]
    return [pair for name in names for pair in held(name.lstrip("_"), vars(layer)[name])]


def parts(layer):
    # type: (Any) -> Any
    """The layers and metrics directly within a layer, each with its attribute if it has one."""
    if is_lookup(layer):
        return []
    named = [] if is_graph(layer) else attributes(layer)
    listed = getattr(layer, "layers", None) or getattr(layer, "_layers", None) or []
    pairs = named + [("", each) for _, each in held("", listed)]
    return [pair for pair in pairs if is_a(pair[1], "Layer") or is_a(pair[1], "Metric")]


def sources(layer, numbers):
    # type: (Any, Any) -> Any
    """The numbers of the layers that feed one, also by way of Keras 3's ops, which have none."""
    found, seen, waiting = set(), set(), [layer]  # type: Any, Any, Any
    while waiting:
        for node in getattr(waiting.pop(), "_inbound_nodes", ()):
            for _, tensor in held("", getattr(node, "keras_inputs", None) or node.input_tensors):
                source = getattr(tensor, "_keras_history", [None])[0]
                if id(source) in numbers:
                    found.add(numbers[id(source)])
                elif id(source) not in seen:
                    seen.add(id(source))
                    waiting.append(source)
    return sorted(found)


def weights_of(layer):
    # type: (Any) -> Any
    try:
        return list(layer.weights)
    except ValueError:  # Keras 2, for a model that was never called
        return []


def session():
    # type: () -> Any
    """The one that holds the weights, where nothing runs eagerly."""
    keras = sys.modules.get("keras")
    standalone = getattr(getattr(keras, "backend", None), "tensorflow_backend", None)
    if standalone:
        return standalone.get_session()
    return getattr(getattr(tf, "compat", None), "v1", tf).keras.backend.get_session()


def read(variables):
    # type: (Any) -> Any
    values = [v.numpy() for v in variables] if is_eager() else session().run(list(variables))
    return [flattened(value)[0] for value in values]


def assign(variables, values):
    # type: (Any, Any) -> None
    if is_eager():
        for variable, value in zip(variables, values):
            variable.assign(tf.cast(value, variable.dtype))
    else:
        feed = {v.initializer.inputs[1]: value for v, value in zip(variables, values)}
        session().run([v.initializer for v in variables], feed)


class Tree(object):
    def __init__(self, model):
        # type: (Any) -> None
        self.layers = []  # type: Any
        self.variables = []  # type: Any
        """A lookup layer stands here for its vocabulary."""
        self.metrics = []  # type: Any
        self.described = {"layers": [], "weights": []}  # type: Any
        self._seen = set()  # type: Any
        self._numbers = {}  # type: Any
        self._add(model, None, "")

    def _add(self, layer, parent, attribute):
        # type: (Any, Any, str) -> None
        if id(layer) in self._seen or is_a(layer, "InputLayer"):
            return
        self._seen.add(id(layer))
        if is_a(layer, "Metric"):
            variables = list(layer.variables)
            self.metrics += variables
            self._seen.update(map(id, variables))
            return
        number, kind = len(self.layers), type(layer).__name__
        self.layers.append(layer)
        described = {"name": layer.name, "kind": kind, "parent": parent, "attribute": attribute}
        if parent is not None and is_graph(self.layers[parent]):
            described["sources"] = sources(layer, self._numbers)
        self.described["layers"].append(described)
        self._numbers[id(layer)] = number
        for name, part in parts(layer):
            self._add(part, number, name)
        if is_lookup(layer):
            self._seen.update(map(id, weights_of(layer)))
            self._add_weight(layer, number, "vocabulary", None)
        names = {id(value): name for name, value in reversed(attributes(layer))}
        for variable in weights_of(layer):
            if id(variable) not in self._seen and hasattr(variable, "assign"):
                self._seen.add(id(variable))
                name = names.get(id(variable)) or variable.name.split("/")[-1].split(":")[0]
                self._add_weight(variable, number, name, [int(size) for size in variable.shape])

    def _add_weight(self, variable, layer, name, shape):
        # type: (Any, int, str, Any) -> None
        self.variables.append(variable)
        self.described["weights"].append({"layer": layer, "name": name, "shape": shape})

    def values(self):
        # type: () -> Any
        numbers = iter(read([each for each in self.variables if not is_lookup(each)]))
        return [
            np.array(each.get_vocabulary()) if is_lookup(each) else next(numbers)
            for each in self.variables
        ]

    def place(self, values):
        # type: (Any) -> None
        """`values` has an array for the number of each weight that is to be set."""
        pairs = [(self.variables[at], value) for at, value in values.items()]
        numbers = [pair for pair in pairs if not is_lookup(pair[0])]
        assign([pair[0] for pair in numbers], [pair[1] for pair in numbers])
        for layer, words in pairs:
            if is_lookup(layer) and list(layer.get_vocabulary()) != words.tolist():
                layer.set_vocabulary(words.tolist())

    def unset(self):
        # type: () -> Any
        """Fills the weights with a mark, and returns its digests: a load may skip some silently."""
        marks = {
            at: np.full_like(value, np.nan if value.dtype.kind in "fc" else UNSET_INTEGER)
            for at, value in enumerate(self.values())
            if value.size and value.dtype.kind in "fciu" and not is_lookup(self.variables[at])
        }
        self.place(marks)
        return {at: digest(value) for at, value in enumerate(self.values()) if at in marks}

    def finalize(self):
        # type: () -> None
        """Normalization computes with a copy of its weights, which only this renews."""
        for layer in self.layers:
            if is_a(layer, "Normalization") and layer.built and hasattr(layer, "finalize_state"):
                layer.finalize_state()
