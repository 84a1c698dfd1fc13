"""Differences in the weights that each stack starts with, which a replay's values would hide."""

from collections.abc import Iterator

from tfrepro.compare.differences import Difference
from tfrepro.compare.pairs import Pairs
from tfrepro.compare.recording import Start


def other_shapes(pairs: Pairs) -> Iterator[Difference]:
    for key, new in pairs.new.weights.items():
        if key in pairs.old.weights and not pairs.is_paired(key):
            detail = f"its {new.name} has the shape {new.shape}, not {pairs.old.weights[key].shape}"
            yield pairs.blame(new.layer, "state", detail, "layer")


def twins(pairs: Pairs) -> Iterator[Difference]:
    """The replay gets other weights, but two that start out equal are no matter of chance."""
    theirs = {(each.layer, each.slot): each.digest for each in pairs.old.all(Start)}
    first: dict[str, tuple[str, str]] = {}
    for start in sorted(pairs.new.all(Start), key=lambda each: (len(each.layer), each.layer)):
        key = start.layer, start.slot
        twin = first.setdefault(start.digest, key)
        if key in theirs and twin in theirs and theirs[key] != theirs[twin]:
            name = pairs.new.weights[key].name
            detail = f"its {name} starts out equal to that of {pairs.name(twin[0])}"
            yield pairs.blame(start.layer, "state", detail, "start")
