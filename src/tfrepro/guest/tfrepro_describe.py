"""For the trace: the public name of a class or a function, and a value without its data.

Only types and their `vars` are read: `isinstance`, `getattr` and `repr` can run the user's code.
"""

import re
import sys

MYPY = False
if MYPY:
    from typing import Any  # noqa: F401

LIBRARIES = ("tensorflow", "tensorflow_core", "keras", "tf_keras")

_EXPORTS = (
    ("_api_export_path", ""),
    ("_keras_api_names", ""),
    ("_keras_api_names_v1", ""),
    ("_tf_api_names", ""),
    ("_tf_api_names_v1", "compat.v1."),
)
_STAND_INS = {"Functional": "keras.Model", "KerasTensor": "keras.Input"}
"""Classes that users know by what makes them."""
_STANDALONE = ("keras.engine.network", "keras.engine.topology")
"""Modules that only Keras 2.3 and older load."""
_SETTING = re.compile(
    r"(\w+_)?(activation|initializer|regularizer|constraint|loss|optimizer|monitor|mode|padding"
    r"|format|interpolation|reduction|dtype|aggregation)$"
)
_WORD = re.compile(r"[A-Za-z]\w{0,39}\Z")
_PATH = re.compile(r"(\w*path|\w+_dir|directory|filename|fname)$")
_ENDING = re.compile(r"(\.weights)?\.(h5|hdf5|keras|json|ckpt|tf|pb|tflite)\Z")
_TEXTS = (str, type(b"".decode()))
_ITEMS = 8
_GAP = "{}"


def is_class(value):
    # type: (Any) -> bool
    return issubclass(type(value), type)


def describe(value, parameter, nested=False):
    # type: (Any, str, bool) -> str
    """A name as the analysis spells it, or a quote and then a text."""
    cls = type(value)
    if value is None or cls is bool:
        return str(value)
    if cls is int or cls is float:
        return str(cls.__name__)
    if cls is list or cls is tuple or cls is dict:
        items = () if nested else value.values() if cls is dict else value
        first = {describe(item, "", True) for _, item in zip(range(_ITEMS), items)}
        item = first.pop() if len(first) == 1 else "?"
        return ("dict[" if cls is dict else "list[") + ("?" if item[0] == "'" else item) + "]"
    if cls is _TEXTS[0] or cls is _TEXTS[1] or _package(cls) == "pathlib":
        return "'" + _text(value if cls is _TEXTS[1] else str(value), parameter)
    if _package(cls) == "numpy" and cls.__name__ == "ndarray":
        return "numpy.ndarray()"
    name = class_name(cls)
    return name + "()" if name else "?"


def _text(text, parameter):
    # type: (str, str) -> str
    if _SETTING.match(parameter) and _WORD.match(text):
        return text
    if _PATH.match(parameter):
        ending = _ENDING.search(text)
        return _GAP + "/_" + (ending.group() if ending else "")
    return _GAP + "/" + _GAP if parameter == "name" and "/" in text else _GAP


def class_name(cls, inherited=True):
    # type: (Any, bool) -> str
    """Of the first library class in its ancestry or, if `inherited`, the first that has one."""
    for each in cls.__mro__:
        if _package(each) in LIBRARIES:
            module = each.__module__
            stand_in = _STAND_INS.get(each.__name__)
            name = _rooted(stand_in, module) if stand_in else _public(each, module)
            if name or not inherited:
                return name
    return ""


def function_name(layers):
    # type: (Any) -> str
    """Any of a function's wrappers may be the one that is exported."""
    return next((name for name in (_public(f, f.__module__) for f in layers) if name), "")


def _public(thing, module):
    # type: (Any, str) -> str
    for attribute, prefix in _EXPORTS:
        names = vars(thing).get(attribute) or ()
        names = [n for n in ([names] if type(names) is str else names) if "._" not in "." + n]
        if names:
            own = "." + thing.__name__
            name = min(names, key=lambda n: (n.count("."), not n.endswith(own), len(n), n))
            return _rooted(name if name.startswith("keras.") else prefix + name, module)
    name = thing.__name__  # standalone Keras marks nothing as public
    if module.startswith("keras.") and any(each in sys.modules for each in _STANDALONE):
        for home in ("keras." + module.split(".")[1], "keras.models", "keras.layers"):
            there = vars(sys.modules[home]) if home in sys.modules else {}
            if home != "keras.engine" and there.get(name) is thing:
                return str(home + "." + name)
    return ""


def _rooted(name, module):
    # type: (str, str) -> str
    package = module.partition(".")[0]
    if name.startswith("keras.") and package in ("keras", "tf_keras"):
        return package + name[len("keras") :]
    return "tensorflow." + name


def _package(cls):
    # type: (Any) -> str
    module = type.__dict__["__module__"].__get__(cls)
    return module.partition(".")[0] if type(module) is str else ""
