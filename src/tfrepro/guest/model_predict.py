"""Loads a model with a route's code, and predicts.

The argument names a JSON file that `models/probe.py` writes. The baseline's first run chooses the
inputs and keeps them, with the outputs, in `folder`. Every later run compares with those. The
`result` file always names the stage reached, so that a failure can be placed.
"""

# ruff: noqa: B905  (zip has no `strict` before Python 3.10)
import json
import os
import sys

import numpy as np
import tensorflow as tf

MYPY = False
if MYPY:
    from typing import Any  # noqa: F401

ROWS = 8
STEPS = 8
PIXELS = 64
MARGIN = 100
WORDS = [b"the cat", b"a dog", b"one two three", b"b"]


def report(stage, **facts):
    # type: (str, **Any) -> None
    with open(job["result"], "w") as stream:
        json.dump(dict(facts, stage=stage), stream)


def described(name, tensor):
    # type: (Any, Any) -> Any
    shape = tensor.shape.as_list() if hasattr(tensor.shape, "as_list") else list(tensor.shape)
    return name, shape, getattr(tensor.dtype, "name", tensor.dtype)


def signature(model):
    # type: (Any) -> Any
    """Each input's name, shape and type, in the model's order. Empty if it does not say."""
    if getattr(model, "inputs", None) and job["keras"]:
        names = getattr(model, "input_names", None) or [each.name for each in model.inputs]
        return [described(*pair) for pair in zip(names, model.inputs)]
    if job["format"] != "savedmodel":
        return []
    tensors = getattr(model, "feed_tensors", None)  # TensorFlow 1
    if tensors is None:
        if not hasattr(model, "structured_input_signature"):
            loaded = tf.saved_model.load(job["path"])
            model = loaded.signatures["serving_default"]
        tensors = model.structured_input_signature[1]
    return [described(name, tensors[name]) for name in sorted(tensors)]


def generated(random, shape, dtype, undo):
    # type: (Any, Any, str, Any) -> Any
    """`undo` has scales and offsets that turn standard values into the model's raw ones."""
    free = PIXELS if len(shape) == 4 else STEPS
    shape = [size or (free if axis else ROWS) for axis, size in enumerate(shape)]
    if dtype == "string":
        return np.array(WORDS)[random.randint(len(WORDS), size=shape)]
    # An embedding looks its input up, even one that is declared as a float.
    if job["vocabulary"] or ("float" not in dtype and dtype != "uint8"):
        return np.asarray(random.randint(min(job["vocabulary"], 50) or 2, size=shape), dtype=dtype)
    values = np.asarray(random.uniform(size=shape))
    if shape and dtype != "uint8":
        # Both usual scalings: half the rows standardised, and half within 0 to 1.
        values[1::2] = random.normal(size=values[1::2].shape)
    if len(shape) > 2:
        # Pooling averages noise away, so each row and channel gets its own strength.
        values *= random.uniform(0.1, 1, shape[:1] + [1] * (len(shape) - 2) + shape[-1:])
    for scale, offset in [(255, 0)] if dtype == "uint8" else undo:
        if np.size(scale) in (1, shape[-1] if shape else 1):
            values = values * scale + offset
    return np.asarray(values, dtype="float32" if dtype == "bfloat16" else dtype)


def scalings(model):
    # type: (Any) -> Any
    """What undoes each Rescaling and Normalization layer, the last one first."""
    found = []  # type: Any
    for layer in getattr(model, "layers", ()):
        kind = type(layer).__name__
        if kind == "Rescaling" and np.all(layer.scale):
            scale = np.asarray(layer.scale, "float64")
            found.insert(0, (1 / scale, -np.asarray(layer.offset) / scale))
        elif kind == "Normalization" and not getattr(layer, "invert", False):
            found.insert(0, (np.sqrt(np.ravel(layer.variance)), np.ravel(layer.mean)))
        else:
            found[:0] = scalings(layer)
    return found


def blindness(model, names, arrays):
    # type: (Any, Any, Any) -> str
    """Why agreeing on these inputs would show nothing. Empty if it would show something."""
    labels, outputs = predict(model, names, arrays)
    if job["inputs"]:  # the user knows which of them matter
        rows = [each for each in outputs if each.ndim and len(each) > 1]
        constant = rows and not any(moves(each, each[:1], 1) for each in rows)
        return "every row gives the same output" if constant else ""
    # Each row becomes the next one. Where there is only one, its values move instead.
    shuffled = [np.roll(a, 1, axis=0 if a.ndim and len(a) > 1 else None) for a in arrays]
    still = set(labels)
    for at, name in enumerate(names):
        others = predict(model, names, arrays[:at] + shuffled[at : at + 1] + arrays[at + 1 :])[1]
        moved = [label for label, a, b in zip(labels, outputs, others) if moves(a, b, MARGIN)]
        if not moved:
            return "no output follows the input %s" % name
        still -= set(moved)
    return "the output %s hardly follows any input" % min(still) if still else ""


def moves(one, other, margin):
    # type: (Any, Any, int) -> bool
    """By `margin` times the usual tolerance, and so by enough for a change to show."""
    if one.dtype.kind not in "fc" or (one.shape != other.shape and len(other) > 1):
        return not np.all(one == other)
    return not np.isclose(one, other, 1e-4 * margin, 1e-5 * margin, equal_nan=True).all()


def given(inputs):
    # type: (Any) -> Any
    """The user's arrays, by the inputs' names, or else in the order in which they were saved."""
    with open(job["inputs"], "rb") as stream:
        if not stream.read(6).startswith((b"PK", b"\x93NUMPY")):
            raise ValueError("it is no .npz or .npy file; write one with numpy.savez")
    data = np.load(job["inputs"], allow_pickle=False)
    data = data if hasattr(data, "files") else {"arr_0": data}
    saved, names = list(getattr(data, "files", data)), [name for name, _, _ in inputs]
    if not inputs:
        return saved, [data[name] for name in saved]
    unnamed = ["arr_%d" % at for at in range(len(names))]
    keys = next((k for k in (names, unnamed) if set(k) <= set(saved)), saved)
    if len(keys) != len(names) or (keys is saved and len(keys) > 1):
        raise ValueError(
            "it holds %s, and the model takes %s" % (", ".join(saved), ", ".join(names))
        )
    arrays = []
    for key, (name, shape, dtype) in zip(keys, inputs):
        array = data[key]
        sizes = zip(shape[1:], array.shape[1:])
        if not array.size or len(shape) != array.ndim or any(a and a != b for a, b in sizes):
            raise ValueError(
                "%s has the shape %s, and %s takes %s" % (key, array.shape, name, tuple(shape))
            )
        arrays.append(array if dtype in ("string", "bfloat16") else array.astype(dtype))
    return names, arrays


def choose_inputs(model):
    # type: (Any) -> Any
    inputs = signature(model)
    if job["inputs"]:
        report("read-inputs")
        names, arrays = given(inputs)
        report("predict")
        return names, arrays, blindness(model, names, arrays)
    if not inputs:
        raise ValueError("the model does not say what it takes")
    names, own, tried = [each[0] for each in inputs], scalings(model), []
    # As the model's own layers scale them; or else as they are, as pixels, or far smaller.
    for undo in [own] * bool(own) + [[], [(255, 0)], [(0.01, 0)]]:
        random = np.random.RandomState(0)
        arrays = [generated(random, shape, dtype, undo) for _, shape, dtype in inputs]
        tried.append((names, arrays, blindness(model, names, arrays)))
        if not tried[-1][2]:
            return tried[-1]
    return tried[0]


def predict(model, names, arrays):
    # type: (Any, Any, Any) -> Any
    """The outputs' names, and the outputs."""
    eager = hasattr(tf, "executing_eagerly") and tf.executing_eagerly()
    as_text = tf.constant if eager else np.asarray  # Keras 3 takes text only as a tensor
    arrays = [as_text(a.astype(object)) if a.dtype.kind in "SU" else a for a in arrays]
    if job["keras"] and hasattr(model, "predict"):
        if not getattr(model, "inputs", None) and len(arrays) > 1 and "arr_0" not in names:
            feed = dict(zip(names, arrays))  # type: Any
        elif isinstance(getattr(model, "input", None) if model.built else None, dict):
            feed = dict(zip(sorted(model.input), arrays))
        else:
            feed = arrays if len(arrays) > 1 else arrays[0]
        for layer in model.layers:
            if getattr(layer, "stateful", False):
                layer.reset_states()
        fixed = [shape[0] for _, shape, _ in signature(model) if shape]
        outputs = model.predict(feed, batch_size=fixed[0] if fixed else None, verbose=0)
    else:
        keys = [name for name, _, _ in signature(model)]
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


def keep(name, labels, arrays):
    # type: (str, Any, Any) -> None
    np.savez(os.path.join(job["folder"], name), *arrays, labels=np.array(labels, dtype="U"))


def kept(name):
    # type: (str) -> Any
    data = np.load(os.path.join(job["folder"], name + ".npz"))
    labels = [str(label) for label in data["labels"]]
    return labels, [data["arr_%d" % at] for at in range(len(data.files) - 1)]


def is_close(new, old):
    # type: (Any, Any) -> Any
    return np.isclose(new, old, job["rtol"], job["atol"], equal_nan=True)


def differences(labels, outputs):
    # type: (Any, Any) -> Any
    """The largest absolute difference, and a sentence for each output that is out of tolerance."""
    old_labels, old_outputs = kept("outputs")
    if len(outputs) != len(old_outputs):
        return 0.0, ["%d outputs, not %d" % (len(outputs), len(old_outputs))]
    # A serving signature names the outputs of a dictionary after their layers, not their keys.
    for order in (old_labels, kept("layers")[0]):
        if sorted(labels) == sorted(set(order)):
            outputs = [outputs[labels.index(label)] for label in order]
            break
    largest, faults = 0.0, []
    for label, old, new in zip(old_labels, old_outputs, outputs):
        if old.shape != new.shape:
            faults.append("%s has the shape %s, not %s" % (label, new.shape, old.shape))
            continue
        by = ""
        if old.dtype.kind in "fc" and new.dtype.kind in "fc":
            close = is_close(new, old)
            finite = np.isfinite(old) & np.isfinite(new)
            gap = float(np.abs(new[finite] - old[finite]).max()) if finite.any() else 0.0
            largest = max(largest, gap)
            by = ", by up to %.2g" % gap if (close | finite).all() else ", some as NaN or infinity"
        else:
            close = np.asarray(old == new)
        if not close.all():
            faults.append("%s: %d of %d values differ%s" % (label, (~close).sum(), old.size, by))
    return largest, faults


def main():
    # type: () -> None
    report("load")
    if job["search"]:
        sys.dont_write_bytecode = True  # that folder is the user's
        sys.path.insert(0, job["search"])
    scope = {}  # type: Any
    exec(job["code"], scope)
    model = scope["model"]

    report("predict")
    names, arrays, blind = choose_inputs(model) if job["first"] else kept("inputs") + ("",)
    report("predict")
    for _ in range(job["calls"]):
        labels, outputs = predict(model, names, arrays)
    if job["first"]:
        keep("inputs", names, arrays)
        keep("outputs", labels, outputs)
        keep("layers", list(getattr(model, "output_names", None) or []), [])
    largest, faults = differences(labels, outputs)
    numbers = [each for each in outputs if each.dtype.kind in "fc"]
    report(
        "done",
        largest=largest,
        faults=faults,
        inputs=[
            "%s %s" % ("text" if each.dtype.kind in "SU" else each.dtype.name, list(each.shape))
            for each in arrays
        ],
        blind=blind,
        all_nan=any(each.size and bool(np.isnan(each).all()) for each in numbers),
    )


with open(sys.argv[1]) as stream:
    job = json.load(stream)
main()
