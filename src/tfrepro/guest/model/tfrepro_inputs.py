"""The arrays to predict on: the user's own, or ones made up from what the model takes."""

import numpy as np
import tensorflow as tf

MYPY = False
if MYPY:
    from typing import Any  # noqa: F401

ROWS = 8
STEPS = 8
PIXELS = 64
WORDS = [b"the cat", b"a dog", b"one two three", b"b"]


def described(name, tensor):
    # type: (Any, Any) -> Any
    shape = tensor.shape.as_list() if hasattr(tensor.shape, "as_list") else list(tensor.shape)
    return name, shape, getattr(tensor.dtype, "name", tensor.dtype)


def signature(model, job):
    # type: (Any, Any) -> Any
    """Each input's name, shape and type, in the model's order. Empty if it does not say."""
    if getattr(model, "inputs", None) and job["keras"]:
        names = getattr(model, "input_names", None) or [each.name for each in model.inputs]
        return [described(*pair) for pair in zip(names, model.inputs)]
    if not job["saved_model"]:
        return []
    tensors = getattr(model, "feed_tensors", None)  # TensorFlow 1
    if tensors is None:
        if not hasattr(model, "structured_input_signature"):
            loaded = tf.saved_model.load(job["saved_model"])
            model = loaded.signatures["serving_default"]
        tensors = model.structured_input_signature[1]
    return [described(name, tensors[name]) for name in sorted(tensors)]


def first_call(model):
    # type: (Any) -> Any
    """Like `signature`, for a subclassed model: what it was first called or built with."""
    specs = getattr(model, "_saved_model_inputs_spec", None)
    if isinstance(specs, dict):
        return [described(key, specs[key]) for key in sorted(specs)]
    if specs is not None:
        return [described("arr_%d" % at, spec) for at, spec in enumerate(tf.nest.flatten(specs))]
    shapes = list((getattr(model, "_build_shapes_dict", None) or {}).values())
    shape = shapes[0] if len(shapes) == 1 else getattr(model, "_build_input_shape", None)
    if shape and all(size is None or isinstance(size, int) for size in shape):
        return [("arr_0", [None] + list(shape)[1:], "float32")]
    return []


def generated(random, shape, dtype, undo, vocabulary):
    # type: (Any, Any, str, Any, int) -> Any
    """`undo` has scales and offsets that turn standard values into the model's raw ones."""
    free = PIXELS if len(shape) == 4 else STEPS
    shape = [size or (free if axis else ROWS) for axis, size in enumerate(shape)]
    if dtype == "string":
        return np.array(WORDS)[random.randint(len(WORDS), size=shape)]
    # An embedding looks its input up, even one that is declared as a float.
    if vocabulary or ("float" not in dtype and dtype != "uint8"):
        return np.asarray(random.randint(min(vocabulary, 50) or 2, size=shape), dtype=dtype)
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


def made_up(model, inputs, vocabulary, choice):
    # type: (Any, Any, int, int) -> Any
    """The arrays in one of several scalings, and how many scalings there are."""
    if not inputs:
        raise ValueError("the model does not say what it takes")
    own = scalings(model)
    # As the model's own layers scale them; or else as they are, as pixels, or far smaller.
    choices = [own] * bool(own) + [[], [(255, 0)], [(0.01, 0)]]
    random = np.random.RandomState(0)
    arrays = [generated(random, s, dtype, choices[choice], vocabulary) for _, s, dtype in inputs]
    return arrays, 1 if vocabulary else len(choices)


def given(path, inputs):
    # type: (str, Any) -> Any
    """The user's arrays, by the inputs' names, or else in the order in which they were saved."""
    with open(path, "rb") as stream:
        if not stream.read(6).startswith((b"PK", b"\x93NUMPY")):
            raise ValueError("it is no .npz or .npy file; write one with numpy.savez")
    data = np.load(path, allow_pickle=False)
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
