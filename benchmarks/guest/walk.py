"""Lists the public names under one package. It shares no code with the census."""

import __future__

import importlib
import inspect
import json
import types
from pathlib import Path

FAMILY = ("tensorflow", "tensorboard", "keras", "tf_keras")
PRIVATE = ("python", "src", "api", "tools", "compiler", "tsl")


def is_generated(module):
    return any(part in ("api", "_api", "_tf", "_tf_keras") for part in module.__name__.split("."))


def is_submodule(path, child):
    """As opposed to a module that the parent imported for its own use."""
    own, word = child.__name__.replace("tensorflow_core", "tensorflow"), path.rpartition(".")[2]
    if path.startswith("tensorflow") and ".contrib." not in path:
        internal = own.startswith("tensorflow.python") and not is_generated(child)
        return own.startswith(FAMILY) and word != "tf" and not internal
    return own == path or (own.startswith("keras") and is_generated(child))


def is_borrowed(module, value):
    """A class or function that a module imported for its own use."""
    if not (inspect.isclass(value) or inspect.isfunction(value)):
        return False
    return not hasattr(module, "__path__") and value.__module__ != module.__name__


def walk(name, module):
    words = name.split(".")
    for word in dir(module):
        repeats = word == "compat" and word in words
        if (
            word.startswith("_")
            or word in PRIVATE
            or repeats
            or word in __future__.all_feature_names
        ):
            continue
        path = name + "." + word
        try:
            value = getattr(module, word)
            if isinstance(value, types.ModuleType):
                dir(value)  # loads a lazy module, which then has its real name
        except Exception:
            continue
        if name == "numpy":
            yield path
        elif not isinstance(value, types.ModuleType):
            if words[0] == "tensorflow" or not is_borrowed(module, value):
                yield path
        elif path != "tensorflow.core" and is_submodule(path, value):
            yield path
            if len(words) < 7 and not ("contrib" in words and len(words) > 2):
                yield from walk(path, value)


with Path("questions.json").open() as file:
    (root,) = json.load(file)
try:
    package = importlib.import_module(root)
except ImportError:
    names = []
else:
    names = sorted(walk(root, package))
with Path("answers.json").open("w") as file:
    json.dump(names, file)
