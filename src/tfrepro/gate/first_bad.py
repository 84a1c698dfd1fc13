"""The release at which an issue begins, as met on the way from one stack to another."""

from collections.abc import Callable, Sequence
from itertools import takewhile

from tfrepro.record.cell import Cell
from tfrepro.record.changes import standing
from tfrepro.record.ranges import Row
from tfrepro.stacks.lines import Line
from tfrepro.stacks.stack import Stack


def first_bad(
    lines: Sequence[Line], row: Row, before: Stack, after: Stack, is_bad: Callable[[Cell], bool]
) -> str:
    """Such as `TensorFlow 2.11` or `Keras 3.5`; empty if no line of releases shows the edge."""
    by_axis: dict[str, Line] = {line.axis: line for line in lines}
    ways = [("tensorflow", "tensorflow"), ("keras", "keras")]
    if before.flavour == after.flavour == "keras3":
        ways.reverse()
    if after.flavour in ("tf-keras", "standalone"):
        ways.insert(0, (after.flavour, "keras"))
    for axis, name in ways:
        line = by_axis.get(axis)
        if line is None or (axis == "keras" and after.flavour != "keras3"):
            continue
        way_back = _between(line.stacks, name, after, before)
        bad = list(takewhile(lambda stack: stack.id in row and is_bad(row[stack.id]), way_back))
        if 0 < len(bad) < len(way_back):
            release = f"{line.title} {line.label(bad[-1])}"
            brings_keras = axis == "tensorflow" and bad[-1].flavour == "keras3"
            release += f" (Keras {bad[-1].versions.keras})" if brings_keras else ""
            is_edge = standing(row.get(way_back[len(bad)].id)).state != "unknown"
            return release if is_edge else f"{release}, or a release that was not run"
    return ""


def _between(stacks: Sequence[Stack], name: str, first: Stack, last: Stack) -> list[Stack]:
    start, end = first.release_of(name), last.release_of(name)
    within = [s for s in stacks if min(start, end) <= s.release_of(name) <= max(start, end)]
    return within if start <= end else within[::-1]
