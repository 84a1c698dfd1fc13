"""The release at which an issue begins, as met on the way from one stack to another."""

from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from tfrepro.record.ranges import Range
from tfrepro.stacks.stack import Stack


def first_bad(bad: Range, before: Stack, after: Stack) -> str:
    """Such as `TensorFlow 2.11` or `Keras 3.5`; empty if no line of releases shows the edge."""
    release = _walk(bad, "tensorflow", before, after)
    if after.flavour == "keras3" and bad.follows_keras:
        keras = _walk(bad, "keras", before, after)
        # All of Keras 3 may be bad because an earlier TensorFlow already was.
        earlier = release and release.is_edge and release.stack.flavour != "keras3"
        if keras and (keras.is_edge or not (earlier or before.flavour == "keras3")):
            return keras.name
    elif after.flavour in ("tf-keras", "standalone") and bad.by_flavour(after.flavour):
        own = _walk(bad, after.flavour, before, after)
        if own and own.is_edge:
            return own.name
    return release.name if release and release.is_edge else ""


def first_bad_numpy(bad: Range, stacks: Sequence[Stack], before: Stack, after: Stack) -> str:
    """NumPy has no line of its own, so only the releases that some stack has are known."""
    by_numpy = sorted(stacks, key=lambda stack: stack.release_of("numpy"))
    showing = [s for s in _between(by_numpy, "numpy", before, after) if bad.holds(s)] or [after]
    return "NumPy {}.{}, of those measured".format(*showing[0].release_of("numpy"))


class _Start(NamedTuple):
    stack: Stack
    name: str
    is_edge: bool
    """False if every release on the way is bad."""


def _walk(bad: Range, axis: str, before: Stack, after: Stack) -> _Start | None:
    """Back from the target along a line, for as long as its releases are bad."""
    line = bad.line(axis)
    name = "tensorflow" if axis == "tensorflow" else "keras"
    way_back = _between(line.stacks, name, after, before) if line else []
    showing = list(takewhile(bad.holds, way_back))
    if not line or not showing:
        return None
    rest = way_back[len(showing) :]
    doubt = ", or a release that was not run" if rest and bad.holds(rest[0]) is None else ""
    return _Start(showing[-1], f"{line.title} {line.label(showing[-1])}{doubt}", bool(rest))


def _between(stacks: Sequence[Stack], name: str, first: Stack, last: Stack) -> list[Stack]:
    start, end = first.release_of(name), last.release_of(name)
    within = [s for s in stacks if min(start, end) <= s.release_of(name) <= max(start, end)]
    return within if start <= end else within[::-1]
