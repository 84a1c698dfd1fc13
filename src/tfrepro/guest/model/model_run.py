"""Gets a model by a route's code, and predicts with it, records its layers or saves it.

The argument names a JSON file that `models/probe.py` writes. Arrays go into the job's `folder`, and
the host compares them. The `result` file always names the stage reached, so that a failure can be
placed.
"""

# ruff: noqa: E402  (no `strict` before Python 3.10; the helpers are found by the job)
import json
import os
import sys

import numpy as np
import tensorflow  # noqa: F401  (so that the runner forks this script from a server)

with open(sys.argv[1]) as stream:
    job = json.load(stream)
sys.dont_write_bytecode = True  # neither these folders nor the user's are ours to write in
sys.path[:0] = [job["guest"]] + job["search"]

import tfrepro_inputs as inputs
import tfrepro_optimizer as optimizer
from tfrepro_layers import Tree, is_a, is_graph, read
from tfrepro_outputs import record
from tfrepro_predict import arranged, call, is_eager, predict
from tfrepro_stored import digest

MYPY = False
if MYPY:
    from typing import Any  # noqa: F401

facts = {}  # type: Any


def report(stage, **more):
    # type: (str, **Any) -> None
    facts.update(more, stage=stage)
    with open(job["result"], "w") as stream:
        json.dump(facts, stream)


def keep(name, arrays):
    # type: (str, Any) -> None
    np.savez(os.path.join(job["folder"], name), *arrays)


def kept(path):
    # type: (str) -> Any
    data = np.load(path)
    return [data["arr_%d" % at] for at in range(len(data.files))]


def takes(model):
    # type: (Any) -> Any
    return inputs.signature(model, job) or inputs.first_call(model)


def known_inputs(model):
    # type: (Any) -> Any
    """The names and arrays, unless they are still to be made up."""
    if job["feed"]:
        return job["feed"]["names"], kept(job["feed"]["arrays"])
    if not job["inputs"]:
        return None
    stage = facts["stage"]
    report("read-inputs")
    found = inputs.given(job["inputs"], inputs.signature(model, job))
    report(stage)
    return found


def create_weights(model):
    # type: (Any) -> None
    """A subclassed model has none until it is called."""
    if model.built and (is_graph(model) or all(layer.built for layer in Tree(model).layers)):
        return
    report("first-call")
    known = known_inputs(model)
    if not known and takes(model):
        known = [each[0] for each in takes(model)], inputs.made_up(model, takes(model), 2, 0)[0]
    if not known:
        raise ValueError("the model has not been called, and does not say what it takes")
    names, arrays = known[0], [array[:8] if array.ndim else array for array in known[1]]
    before = len(Tree(model).variables)
    if is_eager():
        call(model, names, arrays)
    else:
        model.predict(arranged(model, names, arrays))
    report("first-call", called=len(Tree(model).variables) > before)


def built(scope):
    # type: (Any) -> Any
    """The builder's model, with the weights that the route gives it."""
    report("import")
    exec(job["build"]["imports"], scope)
    report("build")
    exec(job["build"]["call"], scope)
    model = scope["model"]
    if not is_a(model, "Model"):
        report("not-a-model")
        raise TypeError("it returned %s, not a Keras model" % type(model).__name__)
    create_weights(model)
    tree = Tree(model)
    report("load", tree=tree.described)
    marks = tree.unset()
    if job["place"]:
        values = kept(job["place"]["arrays"])
        tree.place({new: values[old] for old, new in job["place"]["pairs"]})
    exec(job["code"], scope)
    if job["place"] or job["is_source"]:
        tree.finalize()  # the model as it was trained; a plain load on the target gets no help
    digests = [digest(value) for value in tree.values()]
    report(
        "load",
        unrestored=[at for at in sorted(marks) if digests[at] == marks[at]],
        digests=digests + [digest(value) for value in read(tree.metrics)],
    )
    return model


def choose_inputs(model):
    # type: (Any) -> Any
    known = known_inputs(model)
    if known:
        return known
    vocabulary = job["vocabulary"]
    if job["build"]:
        sizes = [each.input_dim for each in Tree(model).layers if is_a(each, "Embedding")]
        vocabulary = min(sizes or [0])
    arrays, scalings = inputs.made_up(model, takes(model), vocabulary, job["scaling"])
    report("predict", scalings=scalings)
    return [each[0] for each in takes(model)], arrays


def keep_moved_outputs(model, names, arrays):
    # type: (Any, Any, Any) -> None
    """With each input changed in turn, to show what the outputs follow."""
    for at, array in enumerate(arrays):
        # Each row becomes the next one. Where there is only one, its values move instead.
        moved = np.roll(array, 1, axis=0 if array.ndim and len(array) > 1 else None)
        changed = arrays[:at] + [moved] + arrays[at + 1 :]
        keep("moved-%d" % at, predict(model, names, changed, job)[1])


def keep_outputs(model):
    # type: (Any) -> None
    report("predict")
    names, arrays = choose_inputs(model)
    for _ in range(job["calls"]):
        labels, outputs = predict(model, names, arrays, job)
    if not job["feed"]:
        keep("inputs", arrays)
    keep("outputs", outputs)
    if not job["feed"] and not job["inputs"]:
        keep_moved_outputs(model, names, arrays)
    layers = list(getattr(model, "output_names", None) or [])
    report("predict", input_names=names, labels=labels, output_layers=layers)
    if job["keep_weights"] and job["keras"]:
        tree = Tree(model)
        keep("weights", tree.values())
        state, slots = optimizer.describe(model, tree)
        np.savez(os.path.join(job["folder"], "slots"), **slots)
        report("predict", tree=tree.described, optimizer=state)


def keep_layer_outputs(model):
    # type: (Any) -> None
    names, arrays = known_inputs(model)
    sizes = [shape[0] for _, shape, _ in inputs.signature(model, job) if shape]
    rows = (sizes[0] if sizes else None) or 1
    start = job["row"] % len(arrays[0]) // rows * rows if arrays[0].ndim else 0
    arrays = [array[start : start + rows] if array.ndim else array for array in arrays]
    tree = Tree(model)
    calls, values = record(model, tree, names, arrays)
    keep("layers", values)
    report("predict", tree=tree.described, calls=calls)


def save(model):
    # type: (Any) -> None
    report("save")
    state = job["optimizer"]
    if state:
        slots = np.load(state["arrays"])
        values = {new: slots[old] for old, new in state["pairs"]}
        report("save", compiled=getattr(model, "optimizer", None) is not None)
        optimizer.restore(model, Tree(model), state["optimizer"], values)
    else:
        optimizer.remove(model)
    (model.save_weights if job["new"].endswith(".weights.h5") else model.save)(job["new"])


def main():
    # type: () -> None
    report("load")
    scope = {}  # type: Any
    if job["build"]:
        model = built(scope)
    else:
        exec(job["code"], scope)
        model = scope["model"]
    if not facts.get("unrestored"):
        {"predict": keep_outputs, "layers": keep_layer_outputs, "save": save}[job["task"]](model)
    report("done")


main()
