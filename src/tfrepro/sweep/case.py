"""A recipe says how one name of the API is used. A case is a recipe with some settings varied."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Literal

from tfrepro.sweep import draws

Way = Literal["eager", "function", "xla", "config", "saved", "dense"]
WAYS: dict[Way, str] = {
    "function": "in a tf.function",
    "xla": "with XLA",
    "config": "after from_config(get_config())",
    "saved": "after saving and loading",
    "dense": "with the same gradient made dense",
}
"""Each must agree with the plain eager run on the same stack."""

Settings = Mapping[str, str]
"""Python source by an argument's name, and words by a condition's name, which ends in a colon."""

DEFAULT = "default"
"""As an argument's value, it leaves the argument out."""

_INPUT = re.compile(r"<([a-z]+) ([\d,]*)( padded)?>")


@dataclass(frozen=True)
class Call:
    """A probe and the source of its arguments, in which `<real 2,3>` stands for an input."""

    probe: str
    arguments: Sequence[str]


@dataclass(frozen=True, eq=False)
class Recipe:
    subject: str
    """Such as `keras.layers.Dense` or `tf.math.abs`."""
    write: Callable[[Settings], Call]
    base: Settings = field(default_factory=dict)
    choices: Mapping[str, Sequence[str]] = field(default_factory=dict)
    ways: Sequence[Way] = ()


@dataclass(frozen=True)
class Case:
    recipe: Recipe
    varied: tuple[tuple[str, str], ...] = ()
    way: Way = "eager"
    seed: int = 0

    @property
    def subject(self) -> str:
        return self.recipe.subject

    @property
    def settings(self) -> Settings:
        chosen = {**self.recipe.base, **dict(self.varied)}
        return {name: value for name, value in chosen.items() if value != DEFAULT}

    @property
    def labels(self) -> list[str]:
        """Such as `axis=1` and `inputs:zeros`."""
        return [name + "=" * (not name.endswith(":")) + value for name, value in self.varied]

    @cached_property
    def call(self) -> Call:
        return self.recipe.write(self.settings)

    @cached_property
    def source(self) -> str:
        """An expression that any stack can evaluate, given the probes."""
        inputs: list[str] = []
        watched: list[int] = []
        settings = self.settings
        conditions = [settings.get(name, "") for name in ("inputs:", "dtype:", "mask:", "batch:")]

        def literal(found: re.Match[str]) -> str:
            return _literal(*found.groups(), *conditions, self.seed, len(inputs))

        def place(found: re.Match[str]) -> str:
            inputs.append(literal(found))
            if found[1] in (*draws.FLAVOURED, "definite") and "int" not in conditions[1]:
                watched.append(len(inputs) - 1)
            return f"x[{len(inputs) - 1}]"

        parts = []
        for argument in self.call.arguments:
            takes_inputs = argument.startswith("lambda it, x:")
            parts.append(_INPUT.sub(place if takes_inputs else literal, argument))
            if takes_inputs:
                parts.append(f"[{', '.join(inputs)}]")
        if watched and self.call.probe == "call":
            parts.append(f"watch={watched}")
        if self.way != "eager":
            parts.append(f"way={self.way!r}")
        return f"{self.call.probe}({', '.join(parts)})"

    def __str__(self) -> str:
        return f"{self.subject}({', '.join(self.labels)})"


def keywords(settings: Settings) -> str:
    return ", ".join(f"{name}={value}" for name, value in settings.items() if name[-1] != ":")


@cache
def _literal(
    domain: str,
    sizes: str,
    padded: str | None,
    flavour: str,
    dtype: str,
    mask: str,
    batch: str,
    seed: int,
    salt: int,
) -> str:
    shape = [int(size) for size in sizes.split(",") if size]
    values = draws.array(domain, shape, flavour, seed, salt)
    if padded:
        values[0, 1 if mask == "gap" else -1] = 0
        values[-1, : {"left": 2, "row": shape[1]}.get(mask, 0)] = 0
    if batch and shape:
        values = values[: int(batch)]
    if values.dtype.kind == "U":
        return ascii(values.tolist())
    kind = values.dtype.name.replace("float64", "float32")
    if dtype and domain in (*draws.FLAVOURED, "target", "definite"):
        kind = dtype
    return f"np.array({values.tolist()}).astype({kind!r})"
