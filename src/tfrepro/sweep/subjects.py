"""The names that the sweep is to cover, from the census, and the values for their arguments."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from typing import Any

from tfrepro.census.facts import Signature
from tfrepro.census.store import Census
from tfrepro.sweep.case import DEFAULT

MODULES = (
    *(
        f"keras.{word}"
        for word in (
            "layers",
            "activations",
            "losses",
            "metrics",
            "optimizers",
            "optimizers.schedules",
            "regularizers",
            "constraints",
            "initializers",
            "utils",
        )
    ),
    *(f"tf.{word}" for word in ("math", "nn", "image", "linalg", "signal", "strings")),
)

_NO_SUBJECTS = (
    "*.{_*,get,serialize,deserialize}",
    # Base classes, and what computes nothing.
    "keras.*.{Layer,Wrapper,AbstractRNNCell,Input*,Loss,Reduction,Metric,Optimizer}",
    "keras.*.{LearningRateSchedule,Regularizer,Constraint,Initializer}",
    # Second names of a class, and the functions that the classes wrap.
    "keras.layers.{*Convolution*,*AvgPool?D,*MaxPool?D,GroupedQueryAttention}",
    "keras.{layers,metrics,regularizers,constraints,initializers}.[a-z]*",
    "keras.initializers.?*Initializer",
    "keras.{losses,metrics}.{KLD,MAE,MAPE,MSE,MSLE}",
    "tf.*.[A-Z]*",
)
_UTILITIES = ("normalize", "to_categorical", "pad_sequences")
_LEFT_ALONE = re.compile(
    r"name|seed|dtype|trainable|dynamic|autocast|synchronized|jit_compile|validate_args|sparse"
    r"|ragged|lora_.*|.*_is_sparse|grad_[ab]|amsgrad_|.*_initializer|flash_attention|use_cudnn"
)


@dataclass(frozen=True)
class Subject:
    name: str
    signature: Signature
    """That of the newest stack which has the name."""

    @property
    def module(self) -> str:
        return self.name.rpartition(".")[0]

    @property
    def word(self) -> str:
        return self.name.rpartition(".")[2]

    def is_(self, *patterns: str) -> bool:
        return matches(self.word, patterns)

    def arguments(self) -> tuple[dict[str, str], dict[str, list[str]]] | None:
        """The base's arguments and the other values of each. None if one has no known value."""
        known = _values(self.module)
        signature, own = self.signature, _own(self.name)
        base = {name: known[name][0] for name in signature.required if known.get(name)}
        base |= {name: value for name, value in own["base"].items() if signature.has(name)}
        choices = {}
        for name in (*signature.required, *signature.defaults):
            default = signature.defaults.get(name)
            if name in own["choices"]:
                values = own["choices"][name]
            elif _LEFT_ALONE.fullmatch(name) or (name in own["base"] and default is None):
                values = []
            elif isinstance(default, bool):
                values = [repr(not default)]
            else:
                values = known.get(name) or _near(default)
                values = [] if name in own["base"] and "<" in "".join(values) else values
            others = [value for value in values if value not in (base.get(name), repr(default))]
            choices[name] = others + [DEFAULT] * (name in base and name in signature.defaults)
        wanted = set(signature.required) - {"y_true", "y_pred", *["x"] * ("keras" in self.name)}
        return (base, choices) if wanted <= base.keys() else None


def subjects(census: Census, stack_ids: Sequence[str]) -> Iterator[Subject]:
    """Every subject that any of these stacks has. They are given newest first."""
    for module in MODULES:
        for word in sorted(census.words(census_name(module))):
            name = f"{module}.{word}"
            if matches(name, _NO_SUBJECTS) or (module == "keras.utils" and word not in _UTILITIES):
                continue
            facts = (census.fact(census_name(name), stack_id) for stack_id in stack_ids)
            if signature := next((f.parameters for f in facts if f.how and f.signature), None):
                yield Subject(name, signature)


def census_name(subject: str) -> str:
    return f"tensorflow.{subject.removeprefix('tf.')}"


def matches(text: str, patterns: Sequence[str]) -> bool:
    """Shell patterns, in which `{a,b}` is either."""
    return any(fnmatchcase(text, each) for pattern in patterns for each in _expanded(pattern))


@cache
def _expanded(pattern: str) -> list[str]:
    found = re.search(r"\{([^{}]*)\}", pattern)
    if not found:
        return [pattern]
    before, after = pattern[: found.start()], pattern[found.end() :]
    return [each for word in found[1].split(",") for each in _expanded(before + word + after)]


def _near(default: object) -> list[str]:
    if isinstance(default, float) and abs(default) < float("inf"):
        return [repr(0.25 if abs(default) < 0.1 else round(default * 0.6, 4))]
    return [repr(default + 1)] if isinstance(default, int) and default >= 0 else []


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("arguments.toml").read_text(encoding="utf-8"))


@cache
def _values(module: str) -> dict[str, list[str]]:
    tables = (_table().get(key, {}) for key in (module.partition(".")[0], module))
    return {name: row for table in tables for names, row in table.items() for name in names.split()}


def _own(name: str) -> dict[str, dict[str, Any]]:
    found: dict[str, dict[str, Any]] = {"base": {}, "choices": {}}
    for pattern, table in _table()["only"].items():
        if matches(name, [pattern]):
            for key, values in table.items():
                found[key] |= values
    return found
