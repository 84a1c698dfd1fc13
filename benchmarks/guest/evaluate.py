"""Evaluates dotted names of one package after importing only that. "" means that one works."""

import functools
import importlib
import json
from pathlib import Path


def error_of(name):
    root = name.split(".")[0]
    try:
        functools.reduce(getattr, name.split(".")[1:], importlib.import_module(root))
    except Exception as error:
        return f"{type(error).__name__}: {str(error)[:200]}"
    return ""


with Path("questions.json").open() as file:
    answers = [error_of(name) for name in json.load(file)]
with Path("answers.json").open("w") as file:
    json.dump(answers, file)
