"""Pairs the layers and weights of one model as two releases build it.

Position does not serve: Keras 2 makes a layer of `a + b`, and Keras 3 does not. Nor does a name
that Keras chose: the first Dense is `dense_1` in Keras 2.2, which is the second one's name later.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher

import msgspec

from tfrepro.prose import printable
from tfrepro.storage import fingerprint

_MODELS = ("functional", "model", "sequential")
_NUMBERED = re.compile(r"(.*?)(?:_(\d+))?", re.DOTALL)

Pairs = dict[int, int]
"""The new side's number for each of the old side's that has one."""


class Layer(msgspec.Struct, frozen=True):
    name: str
    kind: str
    """Its class."""
    parent: int | None = None
    attribute: str = ""
    """Where its parent holds it, as in `blocks[0]`. Empty in a Sequential or functional model."""
    sources: tuple[int, ...] = ()
    """In such a model, the earlier layers whose outputs it takes."""

    @property
    def family(self) -> str:
        kind = self.kind.lower().replace("_", "").removesuffix("v1").removesuffix("v2")
        return "model" if kind in _MODELS else kind

    @property
    def serial(self) -> int | None:
        """Keras numbers the layers of a class as they are made. None if the user named this one."""
        found = _NUMBERED.fullmatch(self.name)
        stem = found[1].replace("_", "") if found else ""
        automatic = stem in _MODELS if self.family == "model" else stem == self.family
        return int(found[2] or 0) if found and automatic else None


class Weight(msgspec.Struct, frozen=True):
    layer: int
    name: str
    shape: tuple[int, ...] | None
    """None for a vocabulary, whose size is part of its value."""


class Tree(msgspec.Struct, frozen=True):
    layers: list[Layer] = []
    """The model itself is the first, and each layer comes after its parent."""
    weights: list[Weight] = []

    def path(self, number: int) -> str:
        layer = self.layers[number]
        own = printable(layer.attribute or layer.name)
        return f"{self.path(layer.parent)}/{own}" if layer.parent else own

    def weight_name(self, number: int) -> str:
        weight = self.weights[number]
        name = f"{self.path(weight.layer)}/" * bool(weight.layer) + printable(weight.name)
        return name if weight.shape is None else f"{name} {weight.shape}"


@dataclass(frozen=True)
class Placement:
    pairs: Pairs
    faults: list[str]
    """Names each weight of either side that is not in `pairs`."""


class _Side:
    def __init__(self, tree: Tree) -> None:
        self.layers, self.weights = tree.layers, tree.weights
        self.children = _grouped(range(len(tree.layers)), lambda at: tree.layers[at].parent)
        self.own = _grouped(range(len(tree.weights)), lambda at: tree.weights[at].layer)

    def shapes(self, layer: int) -> tuple[str, ...]:
        """Of every weight within a layer."""
        own = [str(self.weights[at].shape) for at in self.own[layer]]
        return tuple(sorted(own + [s for at in self.children[layer] for s in self.shapes(at)]))

    def wiring(self, layers: list[int]) -> dict[int, str]:
        """A digest of each layer and of all that leads to it.

        Layers with no weights are looked through, since releases differ in which there are.
        """
        digests: dict[int, str] = {}
        upstream: dict[int, set[str]] = {}
        for at in layers:
            layer, shapes = self.layers[at], self.shapes(at)
            before = {digest for source in layer.sources for digest in upstream.get(source, ())}
            digests[at] = fingerprint(layer.family, str(shapes), *sorted(before))
            upstream[at] = {digests[at]} if shapes else before
        return digests

    def in_order(self, layers: list[int]) -> list[int]:
        serials = [self.layers[at].serial for at in layers]
        if None in serials:
            return layers
        return [at for _, at in sorted(zip(serials, layers, strict=True))]


def pair_layers(old_tree: Tree, new_tree: Tree) -> Pairs:
    old, new = _Side(old_tree), _Side(new_tree)
    pairs, waiting = {0: 0}, [0]
    while waiting:
        parent = waiting.pop()
        found = _pair_children(old, old.children[parent], new, new.children[pairs[parent]])
        pairs |= found
        waiting += found
    return pairs


def _pair_children(old: _Side, olds: list[int], new: _Side, news: list[int]) -> Pairs:
    pairs: Pairs = {}
    old_wiring, new_wiring = old.wiring(olds), new.wiring(news)
    keys: list[Callable[[Layer], str]] = [
        lambda layer: layer.attribute,
        lambda layer: layer.name * (layer.serial is None),
    ]
    for key in keys:
        olds, news = _unpaired(olds, news, pairs)
        pairs |= _by_key(
            {at: key(old.layers[at]) for at in olds}, {at: key(new.layers[at]) for at in news}
        )
    # ResNet50's layers were renamed after Keras 2.2, and its shortcuts listed in another order.
    wired = _by_key(old_wiring, new_wiring)
    taken = set(pairs.values())
    pairs |= {a: b for a, b in wired.items() if a not in pairs and b not in taken}
    olds, news = _unpaired(olds, news, pairs)
    others = _grouped(news, lambda at: new.layers[at].family)
    for family, group in _grouped(olds, lambda at: old.layers[at].family).items():
        ones, twos = old.in_order(group), new.in_order(others[family])
        if len(ones) == len(twos):
            pairs.update(zip(ones, twos, strict=True))
        else:
            pairs.update(_aligned(old, ones, new, twos))
    # A class may have been renamed, or replaced by the user's own.
    olds, news = _unpaired(olds, news, pairs)
    pairs.update(_aligned(old, olds, new, news))
    return pairs


def _aligned(old: _Side, olds: list[int], new: _Side, news: list[int]) -> Iterator[tuple[int, int]]:
    """The layers that have weights of the same shapes, in the same order."""
    olds, news = list(filter(old.shapes, olds)), list(filter(new.shapes, news))
    matcher = SequenceMatcher(None, list(map(old.shapes, olds)), list(map(new.shapes, news)), False)
    for one, two, size in matcher.get_matching_blocks():
        yield from zip(olds[one : one + size], news[two : two + size], strict=True)


def place(old_tree: Tree, new_tree: Tree) -> Placement:
    """Which of the new side's weights takes each of the old side's."""
    old, new = _Side(old_tree), _Side(new_tree)
    pairs: Pairs = {}
    for one, two in pair_layers(old_tree, new_tree).items():
        olds, news = old.own[one], new.own[two]
        found = _by_key(
            {at: _chosen(old.weights[at].name) for at in olds},
            {at: _chosen(new.weights[at].name) for at in news},
        )
        olds, news = _unpaired(olds, news, found)
        if len(olds) == len(news):  # Keras 3 calls a `depthwise_kernel` `kernel`
            found.update(zip(olds, news, strict=True))
        pairs |= found
    olds, news = _unpaired(range(len(old.weights)), range(len(new.weights)), pairs)
    misfits = {a: b for a, b in pairs.items() if old.weights[a].shape != new.weights[b].shape}
    faults = [
        *(
            f"{old_tree.weight_name(a)} does not fit {new_tree.weight_name(b)}"
            for a, b in sorted(misfits.items())
        ),
        *(f"{old_tree.weight_name(at)} has no place" for at in olds),
        *(f"{new_tree.weight_name(at)} gets no value" for at in news),
    ]
    return Placement({a: b for a, b in pairs.items() if a not in misfits}, faults)


def _chosen(name: str) -> str:
    return "" if re.fullmatch(r"[Vv]ariable(_\d+)?", name) else name


def _by_key(olds: dict[int, str], news: dict[int, str]) -> Pairs:
    """Those whose key is not empty, and stands once on each side."""
    ones, twos = _grouped(olds, olds.get), _grouped(news, news.get)
    return {
        group[0]: twos[key][0]
        for key, group in ones.items()
        if key and len(group) == len(twos[key]) == 1
    }


def _unpaired(
    olds: Iterable[int], news: Iterable[int], pairs: Pairs
) -> tuple[list[int], list[int]]:
    taken = set(pairs.values())
    return [at for at in olds if at not in pairs], [at for at in news if at not in taken]


def _grouped(numbers: Iterable[int], key: Callable[[int], Hashable]) -> dict[Hashable, list[int]]:
    groups = defaultdict(list)
    for number in numbers:
        groups[key(number)].append(number)
    return groups
