"""Which of the census's classes or functions a message means by a bare name."""

import re

from tfrepro.census import spelling
from tfrepro.census.store import Census
from tfrepro.explain.complaints import Complaint

_MODEL = "tensorflow.keras.models.Model"
# Classes that have no public name, each with a name whose result is one.
_INSTANCES = {
    **dict.fromkeys(("Functional", "Model", "Trainer", "TensorFlowTrainer"), (_MODEL,)),
    "BaseOptimizer": ("tensorflow.keras.optimizers.Adam",),
    "EagerTensor": ("tensorflow.constant",),
    "ResourceVariable": ("tensorflow.Variable",),
    "KerasTensor": ("tensorflow.keras.Input", "keras.Input"),
    "Tensor": ("tensorflow.Tensor", "tensorflow.keras.Input"),
    "SymbolicTensor": ("tensorflow.Tensor",),
}
_CALL = re.compile(r"\b([A-Za-z_][\w.]{0,200})\(")
_MOST = 8
_LAYERS = "tensorflow.keras.layers"
_STRIDE = 15
"""A guess looks at one stack in so many, to stay quick."""


def classes(census: Census, name: str) -> list[str]:
    """The likeliest first."""
    module, _, word = name.rpartition(".")
    if module and not module.startswith(("tensorflow", "keras", "tf_keras")):
        return []
    if word in _INSTANCES:
        return list(_INSTANCES[word])
    return _homes(census, word) if word[:1].isupper() else []


def callables(census: Census, complaint: Complaint) -> tuple[list[str], bool]:
    """The likeliest first, and whether the paste leaves no doubt of which is meant."""
    *path, word = complaint.owner.split(".")
    owner = "".join(path[-1:])
    calls = [spelling.written(call) for call in reversed(_CALL.findall(complaint.source))]
    if word.strip("_") in ("init", "new"):  # Markdown eats the underscores
        word, owner = owner, ""
    word = re.sub(r"_v\d$", "", word)
    for call in calls:
        last = call.rpartition(".")[2]
        if (last == word if word else last[:1].isupper()) and census.knows(call):
            return [call], True
    if owner:
        methods = (spelling.method(census, each, word) for each in classes(census, owner))
        return list(filter(None, methods)), True
    if not word:
        named = (classes(census, call.rpartition(".")[2]) for call in calls)
        found = next((each for each in named if each and ".keras." in each[0]), [])
        return (found, True) if found else (_guesses(census, complaint), False)
    if word[0].isupper():
        return classes(census, word), True
    return _homes(census, word), complaint.shows_library


def _guesses(census: Census, complaint: Complaint) -> list[str]:
    """The usual class for a wording. Any layer may be meant, so those with the keyword follow."""
    found = classes(census, complaint.usual)[:1]
    if complaint.usual == "Layer":
        layers = [f"{_LAYERS}.{word}" for word in census.words(_LAYERS)]
        for stack_id in list(census.columns)[::-_STRIDE]:
            found += [
                n for n in layers if f"|{complaint.word}=" in census.fact(n, stack_id).signature
            ]
    return list(dict.fromkeys(found))[:_MOST]


def _homes(census: Census, word: str) -> list[str]:
    return [name for name in spelling.homes(census, word) if not name.startswith("numpy")][:_MOST]
