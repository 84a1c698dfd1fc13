"""A cause of different training, and what is said of one."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from tfrepro.compare.recording import Lines, Settings
from tfrepro.rules.scan import shown

What = Literal["output", "gradient", "loss", "update", "state"]
Source = Literal["data", "layer", "mask", "ops", "loss", "metric", "optimizer", "training", "start"]
"""`ops` is code between layers, and `training` is a weight that only one stack trains."""
_MANY = 3


@dataclass(frozen=True)
class Difference:
    name: str
    what: What
    size: float
    """The largest difference as a share of the largest value, or 1 if there is no such number."""
    source: Source
    detail: str
    identity: str
    """The same in every replay of one script, whatever names a release makes up."""
    step: int = 1
    cls: str = ""
    place: Lines | None = None
    related: tuple[Lines | None, ...] = ()
    """Further code that may have to do with it."""
    settings: dict[str, tuple[str, str]] = field(default_factory=dict)
    """Those that differ, with the old and the new value."""
    also: tuple[str, ...] = ()
    """Further layers that differ in the same way."""
    merged: tuple[str, ...] = ()
    """Their identities."""
    known: tuple[tuple[str, Lines], ...] = ()
    """The catalogue's slugs, each with the line that meets it."""

    @property
    def identities(self) -> tuple[str, ...]:
        return self.identity, *self.merged


def changed(old: Settings, new: Settings) -> dict[str, tuple[str, str]]:
    return {key: (old[key], value) for key, value in new.items() if old.get(key, value) != value}


def once_each(differences: Iterable[Difference]) -> list[Difference]:
    """A cause shows in every step, and a ResNet's 53 normalizations are one cause."""
    first: dict[str, Difference] = {}
    for each in differences:
        kept = first.setdefault(each.identity, each)
        first[each.identity] = each if each.step == kept.step and each.size > kept.size else kept
    alike = defaultdict(list)
    for each in first.values():
        alike[each.cls or each.identity, each.what, each.source, each.place].append(each)
    merged = []
    for group in alike.values():
        if len(group) < _MANY:
            merged += group
        else:
            widest = max(group, key=lambda each: each.size)
            others = [each for each in group if each is not widest]
            names, identities = zip(*((each.name, each.identity) for each in others), strict=True)
            merged.append(replace(widest, also=names, merged=identities))
    return merged


def where(place: Lines | None) -> str:
    return f"{shown(Path(place.file))}:{place.first}" if place else ""
