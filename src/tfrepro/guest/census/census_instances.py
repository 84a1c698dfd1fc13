"""Real instances. A class does not show all: Keras 3 sets `trainable` and `name` on instances."""

import inspect
import re

import numpy as np
from census_calls import is_required, parameters
from census_names import MISSING, attribute

MYPY = False
if MYPY:
    from typing import Any  # noqa: F401

KERAS = r"(tensorflow(?:\.compat\.v\d)?\.keras|keras|tf_keras)"
FAMILY = re.compile(
    KERAS
    + r"\.(?:(layers|optimizers|metrics|losses|callbacks|initializers|regularizers|constraints)"
    r"(?:\.(?:legacy|experimental|schedules|preprocessing))*\.[A-Z]\w*"
    r"|(?:models\.)?(Model|Sequential)|(Layer|Input))$"
)
_VALUES = {
    "kernel_size": 1,
    "pool_size": 1,
    "activation": "relu",
    "name": "made",
    "filename": "log.csv",
    "backup_dir": "backup",
    "target_shape": (4,),
    "dims": (1,),
    "input_dim": 3,
    "boundaries": [1],
    "values": [0.1, 0.2],
    "target_class_ids": [0],
    "normalizer": [1.0],
    "function": abs,
    "schedule": abs,
    "fn": max,
}
_FRACTION = re.compile(r"rate|stddev|factor|scale|sensitivity|specificity|precision|recall")
_SHAPES = [(2, 4), (2, 4, 4), (2, 4, 4, 4), (2, 4, 4, 4, 4)]


def maker(name, value, keras):
    # type: (str, Any, Any) -> Any
    """A function that makes an instance, with any further keywords."""
    word = name.rpartition(".")[2]

    def given(parameter):
        # type: (str) -> Any
        if parameter == "layer":
            return keras.layers.SimpleRNN(2, return_sequences=True)
        if parameter in ("cell", "cells"):
            cell = keras.layers.SimpleRNNCell(2)
            return [cell] if parameter == "cells" else cell
        if parameter.endswith("optimizer"):
            return keras.optimizers.SGD()
        if parameter == "filepath":
            return "best.keras"
        return _VALUES.get(parameter, 0.5 if _FRACTION.search(parameter) else 2)

    def make(**more):
        # type: (**Any) -> Any
        if word == "Model":
            start = keras.layers.Input((4,))
            return value(start, keras.layers.Dense(1)(start), **more)
        if word == "Sequential":
            return value([keras.layers.Dense(1, input_shape=(4,))], **more)
        if word in ("Input", "InputLayer") and not any("shape" in key for key in more):
            more[parameters(value)[0].name] = (4,)
        required = [each.name for each in parameters(value) or () if is_required(each)]
        return value(**dict([(each, given(each)) for each in required], **more))

    return make


def put_to_use(instance, family, keras):
    # type: (Any, str, Any) -> None
    """Some attributes come only with building, compiling or training."""
    if family in ("Model", "Sequential"):
        instance.compile(optimizer="sgd", loss="mse", metrics=["mae"])
        x, y = np.ones((2, 4)), np.ones((2, 1))
        instance.fit(x, y, validation_data=(x, y), verbose=0)
        instance.predict(x, verbose=0)
    elif family == "callbacks":
        instance.set_params({"epochs": 1, "steps": 1, "verbose": 0, "metrics": []})
        instance.set_model(keras.models.Sequential([keras.layers.Dense(1, input_shape=(4,))]))
        instance.on_train_begin({})
    elif family == "optimizers" and hasattr(instance, "build"):
        layer = keras.layers.Dense(1)
        layer.build((2, 4))
        instance.build(layer.weights)
    elif family in ("layers", "Layer"):
        for shape in _SHAPES:
            try:
                return instance.build(shape)  # type: ignore[no-any-return]
            except Exception:
                continue


def class_members(kind):
    # type: (Any) -> Any
    """One text for each class of its ancestry, so that classes share what they inherit."""
    return [" ".join(words) for words in map(_own_words, inspect.getmro(kind)) if words]


def instance_members(instance, asked):
    # type: (Any, Any) -> Any
    """`asked` are the names that others of its family have, which `__getattr__` may give it too."""
    inherited = class_members(type(instance))
    known = set(" ".join(inherited).split())
    answered = [w for w in asked if w not in known and attribute(instance, w) is not MISSING]
    own = sorted(set(_own_words(instance) + answered) - known)
    # The private ones are much the same for a whole family, so apart they are stored once.
    parts = [[w for w in own if w.startswith("_") == hidden] for hidden in (False, True)]
    return inherited + [" ".join(words) for words in parts if words]


def _own_words(owner):
    # type: (Any) -> Any
    return sorted(w for w in getattr(owner, "__dict__", ()) if re.match(r"_?[A-Za-z]\w*$", str(w)))
