"""Comparing what a case gave on two stacks, or in two ways on one. Nothing here does I/O."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from tfrepro.numerics.arrays import Gap, Tolerance, gap
from tfrepro.stacks.stack import Stack
from tfrepro.sweep.case import Case
from tfrepro.sweep.observing import Observation, Packed

Observed = Mapping[Case, Observation]

_ROUNDING = Tolerance(absolute=2e-6, of_value=1e-3, of_largest=1e-4)
_HALF_ROUNDING = Tolerance(absolute=5e-3, of_value=1e-2, of_largest=1e-2)
_STANDARD_ERRORS = 8
"""Some 3,000 statistics are compared for a pair, each from only six samples a side."""
_CAUSES_FIRST = ("output", "history", "loss", "update", "sample", "mask", "state", "penalty")


@dataclass(frozen=True)
class Difference:
    """For a case in another way than eager, `old` is `new`, and the eager run is the reference."""

    case: Case
    old: Stack
    new: Stack
    name: str
    """Of the first array that differs, such as `gradient 1`."""
    gap: Gap
    tolerance: Tolerance
    expected: Packed
    got: Packed

    @property
    def what(self) -> str:
        return self.name.partition(" ")[0]


def reference(case: Case) -> Case:
    return replace(case, way="eager")


def difference(
    case: Case, old: Stack, new: Stack, before: Observation, after: Observation
) -> Difference | None:
    """Only of what both gave: an error on one side is not a silent change."""
    names = before.seen.keys() & after.seen
    if _repeats_one_draw(before) or _repeats_one_draw(after):
        names &= {"sample renewal"}  # six equal samples say nothing of how far chance reaches
    for name in sorted(names, key=_order):
        expected, got = before.seen[name], after.seen[name]
        if expected == got:
            continue
        tolerance = _HALF_ROUNDING if case.settings.get("dtype:") == "float16" else _ROUNDING
        if name.startswith("gradient"):  # one that is zero on paper is a sum of terms near 1
            tolerance = replace(tolerance, absolute=max(tolerance.absolute, 2e-5))
        first, second = expected.array, got.array
        if name.startswith("sample"):
            with np.errstate(invalid="ignore"):
                error = np.sqrt((first.var(ddof=1) + second.var(ddof=1)) / len(first))
            chance = _STANDARD_ERRORS * float(np.nan_to_num(error))
            tolerance = replace(tolerance, absolute=tolerance.absolute + chance, of_value=0.02)
            first, second = first.mean(), second.mean()
        if found := gap(first, second, tolerance):
            return Difference(case, old, new, name, found, tolerance, expected, got)
    return None


def between(
    earlier: Sequence[tuple[Stack, Observed]], new: Stack, observed: Observed
) -> Iterator[Difference]:
    """Each case against the first of the earlier stacks on which it ran.

    A release that only raises must not hide a change from the one before it to the one after.
    """
    for case, after in observed.items():
        ran = ((old, seen[case]) for old, seen in earlier if case in seen and seen[case].seen)
        if case.way == "eager" and after.seen and (nearest := next(ran, None)):
            yield from filter(None, [difference(case, nearest[0], new, nearest[1], after)])


def within(stack: Stack, observed: Observed) -> Iterator[Difference]:
    for case, observation in observed.items():
        if case.way != "eager" and (eager := observed.get(reference(case))):
            yield from filter(None, [difference(case, stack, stack, eager, observation)])


def _repeats_one_draw(observation: Observation) -> bool:
    spread, renewal = (observation.seen.get(f"sample {word}") for word in ("spread", "renewal"))
    return bool(spread and renewal and spread.array.any() and not renewal.array.any())


def _order(name: str) -> tuple[int, str]:
    what = name.partition(" ")[0]
    return _CAUSES_FIRST.index(what) if what in _CAUSES_FIRST else len(_CAUSES_FIRST), name
