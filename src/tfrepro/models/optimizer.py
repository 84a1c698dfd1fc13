"""Whether an optimizer's state was really read on one stack, and really arrived on the other."""

from collections.abc import Collection
from typing import Any

import msgspec

from tfrepro.models.layers import Pairs
from tfrepro.numerics.arrays import Tolerance, gap

NOT_COMPILED = "the model is not compiled"
_FLOAT32 = Tolerance(of_value=1e-6)


class Optimizer(msgspec.Struct, frozen=True):
    problem: str = NOT_COMPILED
    """Why there is no state to speak of."""
    kind: str = ""
    settings: dict[str, Any] = {}
    iterations: int = 0
    slots: dict[str, str] = {}
    """Digests, under a slot's name and its weight's number, as in `m 3`."""
    loss: dict[str, Any] | None = None

    def slot_names(self, weights: Pairs) -> dict[str, str]:
        """What each slot is called where the weights have other numbers."""
        parts = {slot: slot.split() for slot in self.slots}
        return {slot: f"{name} {weights.get(int(at))}" for slot, (name, at) in parts.items()}


def why_not_read(old: Optimizer, in_file: Collection[str]) -> str:
    """Keras starts a new optimizer, with at most a warning, where it cannot restore the old one."""
    if old.problem:
        return old.problem
    if not old.iterations or not set(old.slots.values()) <= set(in_file):
        return "--from restores no state for it from the file"
    return ""


def why_not_arrived(old: Optimizer, new: Optimizer, weights: Pairs) -> str:
    if new.problem:
        return f"once it is loaded again, {new.problem}"
    slots = {name: old.slots[slot] for slot, name in old.slot_names(weights).items()}
    if (old.kind, old.iterations, slots) != (new.kind, new.iterations, new.slots):
        return "it is not the same once it is loaded again"
    # A setting that the target lacks does no harm where it was switched off.
    changed = [
        key
        for key, value in old.settings.items()
        if (value or key in new.settings) and not _is_same(value, new.settings.get(key))
    ]
    return f"--to does not keep its {', '.join(changed)}" if changed else ""


def _is_same(old: object, new: object) -> bool:
    if isinstance(old, dict) and isinstance(new, dict):  # a schedule
        keys = old.keys() - {"name", "module", "registered_name"}
        return all(_is_same(old[key], new.get(key)) for key in keys)
    if not old or not new:
        return not old and not new
    return not gap(old, new, _FLOAT32)  # type: ignore[arg-type]
