"""Compares what two runs predicted, and says whether their agreeing would show anything."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tfrepro.numerics.arrays import Gap, Tolerance, gap
from tfrepro.prose import printable

Array = NDArray[Any]

USUAL = Tolerance(absolute=1e-5, of_value=1e-4)
_CLEARLY = Tolerance(absolute=100 * USUAL.absolute, of_value=100 * USUAL.of_value)
"""Enough of a move for a change in the model to show."""


@dataclass(frozen=True)
class Outputs:
    labels: Sequence[str]
    arrays: Sequence[Array]
    layers: Sequence[str] = ()
    """The names of the layers that gave them."""


@dataclass(frozen=True)
class Comparison:
    largest: float = 0
    faults: list[str] = field(default_factory=list)
    """A sentence for each output that is out of tolerance."""
    row: int = 0
    """The row of the inputs on which it shows best."""


def compare(old: Outputs, new: Outputs, tolerance: Tolerance) -> Comparison:
    if len(new.arrays) != len(old.arrays):
        return Comparison(faults=[f"{len(new.arrays)} outputs, not {len(old.arrays)}"])
    arrays = new.arrays
    # A serving signature names the outputs of a dictionary after their layers, not their keys.
    for order in (old.labels, old.layers):
        if sorted(new.labels) == sorted(set(order)):
            arrays = [arrays[new.labels.index(label)] for label in order]
            break
    pairs = list(zip(old.arrays, arrays, strict=True))
    gaps = [gap(*pair, tolerance) for pair in pairs]
    rows = (_worst_row(*pair, tolerance) for pair, each in zip(pairs, gaps, strict=True) if each)
    return Comparison(
        max((each.largest for each in gaps), default=0),
        [_fault(label, each) for label, each in zip(old.labels, gaps, strict=True) if each],
        next(rows, 0),
    )


def _fault(label: str, found: Gap) -> str:
    old, new = found.shapes
    detail = f" has the shape {new}, not {old}" if found.reshaped else f": {found}"
    return printable(label) + detail


def _worst_row(old: Array, new: Array, tolerance: Tolerance) -> int:
    if old.shape != new.shape or not old.ndim:
        return 0
    rows = np.arange(len(old))
    while len(rows) > 1:  # by halves, since the user's inputs may have millions
        halves = [(gap(old[half], new[half], tolerance), half) for half in np.array_split(rows, 2)]
        _, rows = max(halves, key=lambda each: (bool(each[0]), each[0].largest))
    return int(rows[0])


def is_constant(outputs: Outputs) -> bool:
    """Whether every row gives the same output. A single row cannot tell."""
    several = [array for array in outputs.arrays if array.ndim and len(array) > 1]
    return bool(several) and not any(
        gap(np.broadcast_to(array[:1], array.shape), array, USUAL) for array in several
    )


def blindness(outputs: Outputs, moved: Mapping[str, Sequence[Array]]) -> str:
    """Why agreeing would show nothing, or else empty. `moved` has outputs by changed input."""
    still = set(outputs.labels)
    for name, others in moved.items():
        rows = zip(outputs.labels, outputs.arrays, others, strict=True)
        following = {label for label, array, other in rows if gap(other, array, _CLEARLY)}
        if not following:
            return f"no output follows the input {name}"
        still -= following
    return f"the output {min(still)} hardly follows any input" if still else ""


def has_only_nan(outputs: Outputs) -> bool:
    numbers = [array for array in outputs.arrays if array.dtype.kind in "fc"]
    return any(array.size and np.isnan(array).all() for array in numbers)


def described(array: Array) -> str:
    return f"{'text' if array.dtype.kind in 'SU' else array.dtype.name} {list(array.shape)}"
