"""The first layer whose output differs, from each layer's calls on both stacks."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import msgspec

from tfrepro.models.layers import Tree, pair_layers
from tfrepro.models.predictions import Array
from tfrepro.numerics.arrays import Gap, Tolerance, gap


class Call(msgspec.Struct, frozen=True):
    layer: int
    inputs: list[int]
    outputs: list[int]


@dataclass(frozen=True)
class Recording:
    tree: Tree
    calls: Sequence[Call]
    """In the order in which they ended, so a layer comes before the model that holds it."""
    array: Callable[[int], Array]

    def by_layer(self) -> dict[int, list[Call]]:
        calls = defaultdict(list)
        for call in self.calls:
            calls[call.layer].append(call)
        return calls


@dataclass(frozen=True)
class FirstDifference:
    layer: str
    """Its path, as in `encoder/gate`."""
    kind: str
    gap: Gap
    input_differs: bool
    """Then the cause lies before it, in something that is not a layer on both stacks."""
    has_layers: bool

    def __str__(self) -> str:
        text = f"first differs at {self.layer} ({self.kind}): {self.gap}"
        if self.input_differs:
            return f"{text}; its input differs already, so look at the code just before it"
        return text + "; no layer within it differs, so look at its own code" * self.has_layers


def first_difference(
    old: Recording, new: Recording, tolerance: Tolerance
) -> FirstDifference | None:
    # Inner values can be large, and then a sum that cancels is not within a share of itself.
    tolerance = replace(tolerance, of_largest=tolerance.of_value / 10)

    def differing(olds: list[int], news: list[int]) -> Gap | None:
        pairs = zip(olds, news, strict=False)
        return next(
            filter(None, (gap(old.array(a), new.array(b), tolerance) for a, b in pairs)), None
        )

    pairs, olds, news = pair_layers(old.tree, new.tree), old.by_layer(), new.by_layer()
    compared: set[int | None] = set()
    for call in old.calls:
        twins = news[pairs[call.layer]] if call.layer in pairs else []
        if len(twins) != len(olds[call.layer]):
            continue
        twin, layer = twins[olds[call.layer].index(call)], old.tree.layers[call.layer]
        if found := differing(call.outputs, twin.outputs):
            if not call.layer and 0 not in compared:
                return None  # to name the model itself would say nothing
            before = differing(call.inputs, twin.inputs) is not None
            name = old.tree.path(call.layer)
            return FirstDifference(name, layer.kind, found, before, call.layer in compared)
        compared.add(layer.parent)
    return None
