"""What one run has written down. `guest/compare/recording.py` writes it."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import msgspec
import numpy as np
from numpy.typing import NDArray

Settings = dict[str, str]


class Lines(NamedTuple):
    file: str
    first: int
    last: int


class Key(NamedTuple):
    """`kind` is one of these, or `input`, `output` or `result` with `-gradient` after it.

    batch, labels   what is trained on
    input, output   of a layer's call; `result` is what plain ops make of a model's last output
    loss            what is differentiated; `term` is one loss object's, `penalty` one layer's
    gradient        of a weight
    before, after   a weight around the round; `idle` is one between rounds
    log, draw       a logged metric, and random numbers
    """

    kind: str
    round: int
    owner: str
    """The layer's number."""
    call: str
    slot: str


class CallKey(NamedTuple):
    round: int
    owner: str
    call: str


class _Event(msgspec.Struct, tag_field="event"):
    pass


class Value(_Event, tag="value"):
    key: Key
    file: str
    replaced: bool
    """Whether the run went on with the recorded run's value."""
    bits: int = 0
    by: str = ""
    """The optimizer that was given the weight."""
    is_random: bool = False
    place: Lines | None = None

    def read(self) -> NDArray[Any]:
        array: NDArray[Any] = np.load(self.file)
        return array.squeeze()  # releases differ on (n,) and (n, 1)


class Layer(_Event, tag="layer"):
    number: str
    name: str
    traits: tuple[str, str, int]
    role: str
    place: Lines | None
    body: Lines | None
    """The user's own `call`."""

    @property
    def cls(self) -> str:
        return self.traits[0]


class Weight(_Event, tag="weight"):
    layer: str
    slot: str
    name: str
    shape: tuple[int, ...]
    is_float: bool
    place: Lines | None
    """Only for a plain `tf.Variable`."""


class Call(_Event, tag="call"):
    key: CallKey
    parent: str | None
    place: Lines | None
    gets_mask: bool
    uses_mask: bool
    gives_mask: bool | None = None
    randomness: str = ""
    """`equal`, `off` or `copied`, if the layer drew random numbers."""


class Round(_Event, tag="round"):
    number: int
    step: int
    place: Lines | None
    model: str | None
    model_place: Lines | None


class Update(_Event, tag="update"):
    round: int
    optimizer: str
    name: str
    place: Lines | None
    settings: Settings


class Loss(_Event, tag="loss"):
    round: int
    call: str
    name: str
    place: Lines | None
    body: Lines | None
    settings: Settings


class LayerSettings(_Event, tag="settings"):
    layer: str
    settings: Settings


class Start(_Event, tag="start"):
    """The values that the stack itself gave a weight, unless they are all alike."""

    layer: str
    slot: str
    digest: str


class Stray(_Event, tag="stray"):
    """A trained variable that was not seen being made."""

    name: str
    place: Lines | None


class Cut(_Event, tag="cut"):
    rows: int
    kept: int


class Stop(_Event, tag="stop"):
    place: Lines | None
    missed: list[tuple[str, Lines | None]] = []
    """Each optimizer or call of `fit` that had not started."""


class Unsupported(_Event, tag="unsupported"):
    why: str


class TooLarge(_Event, tag="too-large"):
    pass


class Seed(_Event, tag="seed"):
    seed: str


_Any = Value | Layer | Weight | Call | Round | Update | Loss | LayerSettings | Start | Stray | Cut
_DECODER: msgspec.json.Decoder[_Event] = msgspec.json.Decoder(
    _Any | Stop | Unsupported | TooLarge | Seed
)
_E = TypeVar("_E", bound=_Event)


class Recording:
    def __init__(self, folder: Path, outside: Callable[[bytes], bytes] = bytes) -> None:
        """`outside` turns the paths of the copy into the user's."""
        self.folder = folder
        self._events: dict[type, list[Any]] = defaultdict(list)
        with suppress(FileNotFoundError):
            # The last line is empty, or else the process was killed halfway through it.
            *lines, _ = outside((folder / "events.jsonl").read_bytes()).split(b"\n")
            for event in map(_DECODER.decode, lines):
                self._events[type(event)].append(event)

    def all(self, sort: type[_E]) -> list[_E]:
        return self._events[sort]

    @cached_property
    def values(self) -> dict[Key, Value]:
        """In the order in which they were computed."""
        return {value.key: value for value in self.all(Value)}

    @cached_property
    def layers(self) -> dict[str, Layer]:
        return {layer.number: layer for layer in self.all(Layer)}

    @cached_property
    def weights(self) -> dict[tuple[str, str], Weight]:
        return {(weight.layer, weight.slot): weight for weight in self.all(Weight)}

    @cached_property
    def calls(self) -> dict[CallKey, Call]:
        return {call.key: call for call in self.all(Call)}

    @cached_property
    def rounds(self) -> dict[int, Round]:
        """Those that trained and were finished."""
        return {each.number: each for each in self.all(Round)}

    @cached_property
    def settings(self) -> dict[str, Settings]:
        return {each.layer: each.settings for each in self.all(LayerSettings)}

    @cached_property
    def is_half_precision(self) -> bool:
        return any(value.bits == 16 for value in self.all(Value))

    @property
    def steps(self) -> int:
        return max((each.step for each in self.all(Round)), default=0)

    def find(self, kind: str, round_number: int, owner: str | None = None) -> list[Value]:
        found = self._by_kind[kind, round_number]
        return found if owner is None else [each for each in found if each.key.owner == owner]

    @cached_property
    def _by_kind(self) -> dict[tuple[str, int], list[Value]]:
        found = defaultdict(list)
        for key, value in self.values.items():
            found[key.kind, key.round].append(value)
        return found


def call_of(key: Key) -> CallKey:
    return CallKey(key.round, key.owner, key.call)
