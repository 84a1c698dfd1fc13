"""What each layer takes and gives in one call of a model.

A profile hook watches the calls. Wrapping `call` would change what Keras reads from its signature.
"""

import sys

from tfrepro_layers import is_a, session
from tfrepro_predict import call, flattened, is_eager

MYPY = False
if MYPY:
    from typing import Any  # noqa: F401

CALLS = ("call", "tf__call")  # AutoGraph renames what it converts


def watched(tree):
    # type: (Any) -> Any
    """Each layer's number, by its id. Releases differ in how often they call a step's layers."""
    numbers = {}  # type: Any
    for at, layer in enumerate(tree.layers):
        parent = tree.described["layers"][at]["parent"]
        outer = None if parent is None else tree.layers[parent]
        stepped = is_a(outer, "RNN") or is_a(outer, "TimeDistributed")
        if outer is None or (id(outer) in numbers and not stepped):
            numbers[id(layer)] = at
    return numbers


def tensors(value):
    # type: (Any) -> Any
    if isinstance(value, dict):
        value = [value[key] for key in sorted(value)]
    if isinstance(value, (list, tuple)):
        return [tensor for each in value for tensor in tensors(each)]
    return [value] if hasattr(value, "dtype") else []


def evaluated(found):
    # type: (Any) -> Any
    """The tensors' values by id, leaving out those that exist only inside a graph."""
    if is_eager():
        return {id(each): flattened(each.numpy())[0] for each in found if hasattr(each, "numpy")}
    graph = session().graph  # type: Any
    wanted = {
        id(each): each
        for each in found
        if hasattr(each, "graph") and each.graph is graph and graph.is_fetchable(each.op)
    }
    return {key: flattened(value)[0] for key, value in session().run(wanted).items()}


def record(model, tree, names, arrays):
    # type: (Any, Any, Any, Any) -> Any
    """The calls in the order in which they ended, and the arrays that they refer to by number."""
    numbers, running, ended = watched(tree), {}, []  # type: Any, Any, Any

    def hook(frame, event, result):
        # type: (Any, str, Any) -> None
        code = frame.f_code
        if code.co_name not in CALLS or not code.co_argcount or event not in ("call", "return"):
            return
        arguments = [frame.f_locals.get(name) for name in code.co_varnames[: code.co_argcount]]
        layer = numbers.get(id(arguments[0]))
        if event == "call" and layer is not None:
            running.setdefault(layer, (frame, tensors(arguments[1:2])))
        elif layer in running and running[layer][0] is frame:  # and not that of a base class
            ended.append((layer, running.pop(layer)[1], tensors(result)))

    sys.setprofile(hook)
    try:
        call(model, names, arrays)
    finally:
        sys.setprofile(None)
    values = evaluated([each for _, taken, given in ended for each in taken + given])
    order = {key: at for at, key in enumerate(values)}
    calls = [
        {
            "layer": layer,
            "inputs": [order[id(each)] for each in taken if id(each) in order],
            "outputs": [order[id(each)] for each in given],
        }
        for layer, taken, given in ended
        if given and all(id(each) in order for each in given)
    ]
    return calls, list(values.values())
