"""Which values of a replay are out of tolerance, and which of those the old stack explains."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tfrepro.compare.recording import Key, Recording, Value
from tfrepro.numerics.arrays import Gap, Tolerance, gap

_VALUES = Tolerance(of_largest=1e-4)
_SCALARS = Tolerance(absolute=1e-6, of_largest=1e-4)
_GRADIENTS = Tolerance(of_largest=1e-3)
_UPDATES = Tolerance(of_largest=5e-4)
_HALF_PRECISION = 3e-2
_WEIGHT_ROUNDING = 2.0**-22
"""An update is the difference of two float32 weights, each rounded at the weight's own size."""
_MARGIN = 10
"""Times what the old stack differs from itself by."""
_UNREPEATABLE = 1e-2
_NOT_COMPARED = ("before", "idle", "draw", "term")


@dataclass
class Gaps:
    wide: dict[Key, Gap] = field(default_factory=dict)
    """In the order in which the replay computed them."""
    unrepeatable: list[Key] = field(default_factory=list)
    """Those that differ, but also from one run on the old stack to the next."""
    compared: int = 0
    closest_call: dict[str, float] = field(default_factory=dict)
    """By kind: the largest share of its tolerance that a value within it has used."""


def measure(old: Recording, new: Recording) -> Gaps:
    gaps = Gaps()
    for key in _keys(old, new):
        if found := _gap(key, old, new):
            measured, share = found
            gaps.compared += 1
            if measured:
                gaps.wide[key] = measured
            elif share > gaps.closest_call.get(key.kind, 0):
                gaps.closest_call[key.kind] = share
    return gaps


def without_noise(gaps: Gaps, old: Recording, again: Recording) -> Gaps:
    """`again` is the old stack's replay of itself, with the last bits of each value changed."""
    noise: dict[Key, list[Gap]] = defaultdict(list)
    series = {_series(key) for key in gaps.wide}
    for key in _keys(old, again):
        if _series(key) in series and (found := _gap(key, old, again)):
            noise[_series(key)].append(found[0])
    wide, unrepeatable = {}, []
    for key, measured in gaps.wide.items():
        own = noise[_series(key)]
        coarse = _HALF_PRECISION * _MARGIN if old.is_half_precision else _UNREPEATABLE
        is_explained = 0 < measured.largest <= _MARGIN * max((g.largest for g in own), default=0)
        if any(each and each.size > coarse for each in own) or (
            is_explained and measured.size > coarse
        ):
            unrepeatable.append(key)
        elif measured.not_finite or not is_explained:
            wide[key] = measured
    return replace(gaps, wide=wide, unrepeatable=unrepeatable)


def scalar_gap(old: Value, new: Value) -> Gap:
    return gap(old.read(), new.read(), _SCALARS)


def _series(key: Key) -> Key:
    return key._replace(round=0)


def _keys(old: Recording, new: Recording) -> Iterator[Key]:
    last = min(max(each.rounds, default=-1) for each in (old, new))
    for key in dict.fromkeys([*new.values, *old.values]):
        if key.kind not in _NOT_COMPARED and key.round <= last:
            yield key


def _gap(key: Key, old: Recording, new: Recording) -> tuple[Gap, float] | None:
    """With the share of the tolerance that it takes. None if only one run has the value."""
    theirs, ours = old.values.get(key), new.values.get(key)
    if theirs and ours and theirs.file == ours.file:
        return Gap(((), ())), 0
    if key.kind == "after":
        start = key._replace(kind="before")
        if not (start in new.values and new.values[start].replaced):
            return None
        weight = old.values[start].read()
        one, other = (_change(each, weight) for each in (theirs, ours))
        return _judge(one, other, replace(_UPDATES, absolute=_WEIGHT_ROUNDING * _largest(weight)))
    total = key._replace(kind="loss", owner="")
    if key.kind == "penalty" and total in old.values and total in new.values:
        one, other = (each.read() if each else np.zeros(()) for each in (theirs, ours))
        return _judge(one, other, Tolerance(of_largest=_tolerance(key, old).of_largest))
    if not (theirs and ours):
        return None
    one, other, tolerance = theirs.read(), ours.read(), _tolerance(key, old)
    found = _judge(one, other, tolerance)
    if found[0] and key.kind == "gradient":
        # A bias before a normalization has a gradient of 0, of which only rounding is left.
        scale = max(_largest(each.read()) for each in old.find("gradient", key.round, key.owner))
        return _judge(one, other, replace(tolerance, absolute=tolerance.of_largest * scale / 10))
    return found


def _tolerance(key: Key, old: Recording) -> Tolerance:
    if key.kind in ("batch", "labels"):
        return _VALUES
    if old.is_half_precision:
        return Tolerance(of_largest=_HALF_PRECISION)
    if key.kind.endswith("gradient"):
        return _GRADIENTS
    return _SCALARS if key.kind in ("loss", "log") else _VALUES


def _judge(old: NDArray[Any], new: NDArray[Any], tolerance: Tolerance) -> tuple[Gap, float]:
    found = gap(old, new, tolerance)
    allowed = tolerance.absolute + tolerance.of_largest * found.scale
    return found, found.largest / allowed if allowed else 0


def _change(after: Value | None, before: NDArray[Any]) -> NDArray[Any]:
    before = before if before.dtype.kind == "f" else before.astype(float)
    with np.errstate(invalid="ignore"):
        return np.asarray(after.read() - before) if after else np.zeros_like(before)


def _largest(array: NDArray[Any]) -> float:
    return float(np.max(np.abs(array), initial=0, where=np.isfinite(array)))
