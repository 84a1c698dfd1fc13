"""Tries what a finding speaks of, and says what happened. It shares no code with the census.

A question has `name`, `what` and `detail`. The answer is "" if the use works, and starts with "?"
if it could not be tried.
"""

import importlib
import inspect
import json
import re
import warnings
from pathlib import Path

VALUES = {
    "kernel_size": 1,
    "activation": "relu",
    "filepath": "model.keras",
    "shape": (4,),
    "input_shape": (4,),
    "batch_shape": (2, 4),
    "batch_input_shape": (2, 4),
    "target_shape": (4,),
    "function": abs,
    "grads_and_vars": [],
    "options": None,
    "signatures": None,
    "name": "tried",
    "dtype": "float32",
    "rate": 0.5,
    "lr": 0.5,
    "decay": 0.5,
}


def described(error):
    return "{}: {}".format(type(error).__name__, " ".join(str(error).split())[:200])


def parameters(function):
    target = function.__init__ if inspect.isclass(function) else function
    return [each for each in inspect.signature(target).parameters.values() if each.name != "self"]


def required(function):
    return [
        each.name
        for each in parameters(function)
        if each.default is each.empty and each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
    ]


def call(function, *keywords):
    word = getattr(function, "__name__", "")
    names = required(function) + list(keywords)
    if word == "Input" and not any("shape" in name for name in names):
        names.append("shape")
    values = dict(VALUES, filepath="saved") if word == "save" else VALUES
    return function(**{name: values.get(name, 2) for name in names})


def instance(name, kind):
    """A model is built and compiled, as one in use would be."""
    if not name.endswith((".Model", ".Sequential")):
        return call(kind)
    keras = resolve(re.match(r".*keras", name).group())
    if name.endswith("Sequential"):
        model = kind([keras.layers.Dense(1, input_shape=(4,))])
    else:
        start = keras.layers.Input((4,))
        model = kind(start, keras.layers.Dense(1)(start))
    model.compile("sgd", "mse")
    return model


def resolve(name):
    """As generously as code could: a submodule is imported where it is no attribute."""
    value, path = None, ""
    for step in re.findall(r"\(\)|\[\]|\w+", name):
        if step == "()":
            value = instance(path, value)
        elif step == "[]":
            value = value[0]
        else:
            path = (path + "." + step).lstrip(".")
            if value is None or (inspect.ismodule(value) and not hasattr(value, step)):
                value = importlib.import_module(path)
            else:
                value = getattr(value, step)
    return value


def try_import(name, _):
    parent, _, word = name.rpartition(".")
    try:
        importlib.import_module(name)
    except ImportError:
        exec(f"from {parent} import {word}", {})


def try_member(name, member):
    """On the class, or else on an instance that has been built."""
    owner = resolve(name)
    if inspect.isclass(owner) and not hasattr(owner, member):
        try:
            owner = instance(name, owner)
            if ".optimizers." in name:
                owner.build([resolve("tensorflow.Variable")(1.0)])
        except Exception:
            pass  # an abstract class has only its own attributes
    getattr(owner, member)


def try_keyword(name, keyword):
    """Any other error than one about the keyword comes from the made-up values."""
    function = resolve(name)
    try:
        call(function, keyword)
    except Exception as error:
        about = r"(?is)unexpected keyword|not understood|unrecogni|not recogni|invalid keyword"
        if re.search(about + r"|deprecated|no longer|not supported", str(error)):
            raise
        taken = keyword in [each.name for each in parameters(function)]
        return "" if taken or fails_alike(function, error) else "?" + described(error)


def fails_alike(function, error):
    """Whether the call ends in the same error without the keyword."""
    try:
        call(function)
    except Exception as other:
        return described(other) == described(error)
    return False


def try_effect(name, keyword):
    function = resolve(name)

    def config(*keywords):
        return {
            k: repr(v) for k, v in call(function, *keywords).get_config().items() if k != "name"
        }

    return "no effect on the config" if config() == config(keyword) else ""


def default_of(name, keyword):
    function = resolve(name)
    value = {each.name: each.default for each in parameters(function)}.get(keyword)
    if value is None and hasattr(function, "get_config"):
        value = call(function).get_config().get(keyword)
    return f"{value:.6g}" if isinstance(value, float) else repr(value)


def position_of(name, keyword):
    names = [each.name for each in parameters(resolve(name)) if each.kind != each.KEYWORD_ONLY]
    return str(names.index(keyword)) if keyword in names else "none"


TRIALS = {
    "statement": lambda statement, _: exec(statement, {}),
    "missing": lambda name, _: [resolve(name)],
    "import": try_import,
    "member": try_member,
    "raises": lambda name, _: [call(resolve(name))],
    "refused": try_keyword,
    "ignored": try_effect,
    "required": lambda name, keyword: "required" if keyword in required(resolve(name)) else "",
    "moved": position_of,
    "default": default_of,
    "string": lambda name, text: [resolve(name).get(text)],
}


def answer(question):
    try:
        result = TRIALS[question["what"]](question["name"], question.get("detail"))
    except (Exception, SystemExit) as error:
        return described(error)
    return result if isinstance(result, str) else ""


warnings.simplefilter("ignore")
with Path("questions.json").open() as file:
    answers = [answer(question) for question in json.load(file)]
with Path("answers.json").open("w") as file:
    json.dump(answers, file)
