"""How far two arrays are apart, and whether that is more than rounding."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray


@dataclass(frozen=True)
class Tolerance:
    """A value may move by the sum of these three."""

    absolute: float = 0
    of_value: float = 0
    """A share of the old value."""
    of_largest: float = 0
    """A share of the old array's largest value: a sum's rounding follows its largest terms."""

    def above(self, noise: "Gap", margin: float) -> "Tolerance":
        """Widened to `margin` times what two runs that should agree were measured to differ by."""
        return replace(self, absolute=max(self.absolute, margin * noise.largest))


@dataclass(frozen=True)
class Gap:
    """It is true if the arrays differ by more than the tolerance."""

    shapes: tuple[tuple[int, ...], tuple[int, ...]]
    """The old one and the new one."""
    differing: int = 0
    """How many values are out of tolerance."""
    largest: float = 0
    """The largest absolute difference between finite numbers."""
    scale: float = 0
    """The largest finite absolute value in either array."""
    not_finite: bool = False
    """Some value is NaN or infinite on one side only."""

    @property
    def reshaped(self) -> bool:
        return self.shapes[0] != self.shapes[1]

    @property
    def size(self) -> float:
        """The largest difference as a share of the largest value, or 1 where that says nothing."""
        if self and (self.not_finite or not self.largest):
            return 1.0
        return self.largest / self.scale if self.scale else 0.0

    def __bool__(self) -> bool:
        return self.reshaped or self.differing > 0

    def __str__(self) -> str:
        old, new = self.shapes
        if self.reshaped:
            return f"the shape is {new}, not {old}"
        count = f"{self.differing} of {np.prod(old, dtype=int)} values differ"
        if self.not_finite:
            return f"{count}, some as NaN or infinity"
        return f"{count}, by up to {self.largest:.2g}" if self.largest else count


def gap(old: ArrayLike, new: ArrayLike, tolerance: Tolerance) -> Gap:
    """Integers, truth values and text must be equal. NaN equals NaN."""
    old, new = np.asarray(old), np.asarray(new)
    shapes = old.shape, new.shape
    if old.shape != new.shape:
        return Gap(shapes)
    kinds = {old.dtype.kind, new.dtype.kind}
    if not kinds <= set("biufc"):
        return Gap(shapes, int(np.count_nonzero(old.astype(object) != new.astype(object))))
    if not kinds & set("fc"):
        apart = _largest(old.astype(float) - new.astype(float))
        return Gap(shapes, int(np.count_nonzero(old != new)), apart, _scale(old, new))
    wide = np.result_type(old, new, np.float32)  # the difference of two float16 can overflow
    old, new = old.astype(wide, copy=False), new.astype(wide, copy=False)
    with np.errstate(all="ignore"):
        allowed = tolerance.absolute + tolerance.of_largest * _largest(old)
        close = np.isclose(new, old, tolerance.of_value, allowed, equal_nan=True)
        finite = np.isfinite(old) & np.isfinite(new)
        return Gap(
            shapes,
            differing=int(np.count_nonzero(~close)),
            largest=_largest(new - old),
            scale=_scale(old, new),
            not_finite=not (close | finite).all(),
        )


def _scale(old: NDArray[Any], new: NDArray[Any]) -> float:
    return max(_largest(old), _largest(new))


def _largest(array: NDArray[Any]) -> float:
    sizes = np.abs(array if array.dtype.kind in "fc" else array.astype(float))
    return float(np.max(sizes, initial=0, where=np.isfinite(sizes)))
