"""What two runs have in common, and what only one of them has."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from tfrepro.compare.differences import Difference, Source, What, changed, where
from tfrepro.compare.gaps import Gaps, scalar_gap
from tfrepro.compare.recording import CallKey, Cut, Recording, Stop, Stray, Value, call_of
from tfrepro.prose import counted

_RANDOMNESS = {
    "equal": "Given the same random numbers",
    "off": "Randomness switched off",
    "copied": "Random, and given the old stack's output",
}
_NAMES_SHOWN = 5


class Pairs:
    def __init__(self, old: Recording, new: Recording) -> None:
        self.old, self.new = old, new
        self.rounds = sorted(old.rounds.keys() & new.rounds.keys())

    def name(self, owner: str) -> str:
        return (self.new.layers.get(owner) or self.old.layers[owner]).name

    def blame(self, owner: str, what: What, detail: str, source: Source) -> Difference:
        layer = self.new.layers[owner]
        settings = changed(*(run.settings.get(owner, {}) for run in (self.old, self.new)))
        found = Difference(layer.name, what, 1, source, detail, f"{what} {owner}", cls=layer.cls)
        return replace(found, place=layer.place, related=(layer.body,), settings=settings)

    def parent(self, owner: str) -> str | None:
        return next(
            (call.parent for key, call in self.new.calls.items() if key.owner == owner), None
        )

    def added_before(self, call: CallKey) -> str | None:
        """The layer that ran just before this call, if the old run has no such layer."""
        order = list(self.new.calls)
        earlier = (key.owner for key in order[: order.index(call)][-1:] if key.round == call.round)
        return next((owner for owner in earlier if owner not in self.old.layers), None)

    def is_paired(self, weight: tuple[str, str]) -> bool:
        """Whether both have it, in shapes that hold the same numbers."""
        old, new = self.old.weights.get(weight), self.new.weights.get(weight)
        return bool(old and new and _squeezed(old.shape) == _squeezed(new.shape))

    @cached_property
    def with_other_weights(self) -> set[str]:
        """The layers that could not be given the recorded weights. A counter does not matter."""
        weights = {**self.old.weights, **self.new.weights}
        return {
            key[0] for key, each in weights.items() if each.is_float and not self.is_paired(key)
        }

    def has_own_values(self, round_number: int) -> bool:
        """Whether values that were not the recorded ones have got into the code between layers."""
        lone = {key.owner for key in self._lone_calls if key.round == round_number}
        return bool(self._lone_batches(round_number)) or any(
            owner in lone or self._is_lone_variable(owner) for owner in self.with_other_weights
        )

    def is_comparable(self, call: CallKey) -> bool:
        """A layer that draws on one stack only is compared, and differs."""
        if "copied" in (self.old.calls[call].randomness, self.new.calls[call].randomness):
            return False
        return call.owner not in self._drawing_otherwise

    def is_comparable_layer(self, owner: str) -> bool:
        calls = (key for key in self.new.calls if key.owner == owner and key in self.old.calls)
        return all(map(self.is_comparable, calls))

    @property
    def has_predicted(self) -> bool:
        return any(key.kind == "idle" for key in self.new.values)

    def trained(self, run: Recording, round_number: int) -> set[tuple[str, str]]:
        """The weights that went to an optimizer, or that have a gradient and have changed."""
        derived = {(each.key.owner, each.key.slot) for each in run.find("gradient", round_number)}
        moved = {(v.key.owner, v.key.slot): v.by for v in run.find("after", round_number)}
        return {weight for weight, by in moved.items() if by or weight in derived}

    def logs(self, round_number: int) -> list[tuple[Value, Value]]:
        """By name, and else by value: `acc` became `accuracy`, and `auc` may be `auc_1`."""
        theirs, ours = (list(run.find("log", round_number)) for run in (self.old, self.new))
        pairs = []
        for alike in (
            lambda old, new: old.key == new.key,
            lambda old, new: _plain(old.key.slot) == _plain(new.key.slot),
            lambda old, new: not scalar_gap(old, new),
            lambda old, new: len(theirs) == len(ours) == 1,
        ):
            for new in list(ours):
                if old := next((old for old in theirs if alike(old, new)), None):
                    pairs.append((old, new))
                    theirs.remove(old)
                    ours.remove(new)
        return pairs

    def unchecked(self, gaps: Gaps) -> list[str]:
        """In sentences, what could not be paired or compared."""
        return list(dict.fromkeys(self._unchecked(gaps)))

    def _unchecked(self, gaps: Gaps) -> Iterator[str]:
        used = {key.owner for run in (self.old, self.new) for key in run.calls}
        used |= {k.owner for r in (self.old, self.new) for k in r.values if k.kind == "gradient"}
        for stack, run, other in (("old", self.old, self.new), ("new", self.new, self.old)):
            for (owner, _), weight in run.weights.items():
                if owner in used and weight.is_float and (owner, weight.slot) not in other.weights:
                    part = f"{weight.name} of " if owner in other.layers else ""
                    yield f"Only the {stack} stack has {part}{self._described(owner)}."
            for stray in run.all(Stray):
                yield f"The variable {stray.name} ({where(stray.place)}) belongs to no layer."
            yield from self._lone_values(stack, run, other)
        counts = [
            Counter(k.owner for k in r.calls if self._counts(k)) for r in (self.old, self.new)
        ]
        for owner in counts[0].keys() | counts[1].keys():
            is_shared = owner in self.old.layers and owner in self.new.layers
            if is_shared and counts[0][owner] != counts[1][owner]:
                old, new = (counted(each[owner], "time") for each in counts)
                yield f"{self._described(owner)} runs {old} on the old stack, and {new} on the new."
        for key, gap in gaps.wide.items():
            if key.kind == "output" and key.owner in self._drawing_otherwise:
                yield f"{self._described(key.owner)} draws random numbers in another way."
            if gap.reshaped and key.kind in ("input", "output") and key.call.startswith("train"):
                yield f"What follows {self._described(key.owner)} has other shapes."
                break
        varying = [
            self._described(key.owner) if key.owner else f"the {key.slot or key.kind}"
            for key in gaps.unrepeatable
            if key.kind not in ("batch", "labels", "input") and key.kind[-9:] != "-gradient"
        ]
        if varying:
            yield f"Two runs on the old stack differ as well, in {_listed(varying)}."
        for stop in self.old.all(Stop):
            for name, place in stop.missed:
                yield f"{name} ({where(place)}) had not started when the script was stopped."

    def _lone_values(self, stack: str, run: Recording, other: Recording) -> Iterator[str]:
        for number in self.rounds:
            for role in self._lone_batches(number):
                yield f"The new stack could not be given the old one's {role}."
            if run.find("log", number) and other.find("log", number):
                paired = {each.key for pair in self.logs(number) for each in pair}
                for value in run.find("log", number):
                    # The parts of a loss are compared whether they are logged or not.
                    if value.key not in paired and not value.key.slot.endswith("_loss"):
                        yield f"Only the {stack} stack logs {value.key.slot}."

    def _lone_batches(self, round_number: int) -> list[str]:
        """Older releases make up sample weights where there are none."""
        values = (v for run in (self.old, self.new) for v in run.find("batch", round_number))
        keys = (value.key for value in values if value.key.call in ("inputs", "targets"))
        return [k.call for k in keys if not (k in self.new.values and self.new.values[k].replaced)]

    def notes(self) -> list[str]:
        """What was done to make the runs comparable."""
        notes = []
        for how, words in _RANDOMNESS.items():
            owners = [key.owner for key, call in self.new.calls.items() if call.randomness == how]
            names = [self.name(owner) for owner in owners]
            has_own = any(key.kind == "draw" and not key.owner for key in self.new.values)
            names += ["the script's own draws"] * (has_own and how == "equal")
            notes += [f"{words}: {_listed(names)}."] * bool(names)
        lone = [key.owner for key in self._lone_calls if key.owner not in self.with_other_weights]
        lone = [o for o in lone if not (o in self.old.layers and o in self.new.layers)]
        if lone:
            names = [self.name(owner) for owner in lone]
            notes.append(f"On one side only, and compared by what follows: {_listed(names)}.")
        for cut in self.new.all(Cut)[:1]:
            notes.append(f"Each batch was cut to the first {cut.kept} of its {cut.rows} samples.")
        if any(value.is_random for value in self.new.values.values()):
            notes.append("The batches come from a generator or are random, so were only copied.")
        return notes

    @cached_property
    def _lone_calls(self) -> list[CallKey]:
        lone = self.old.calls.keys() ^ self.new.calls.keys()
        return [
            key for key in (*self.old.calls, *self.new.calls) if key in lone and self._counts(key)
        ]

    def _counts(self, call: CallKey) -> bool:
        return call.round in self.rounds and call.call.startswith("train")

    def _is_lone_variable(self, owner: str) -> bool:
        return (self.new.layers.get(owner) or self.old.layers[owner]).role == "variable"

    @cached_property
    def _drawing_otherwise(self) -> set[str]:
        draws = [
            [value for key, value in run.values.items() if key.kind == "draw" and key.owner]
            for run in (self.old, self.new)
        ]
        calls = {call_of(each.key) for each in draws[0]} & {call_of(each.key) for each in draws[1]}
        odd = [each.key for each in draws[0] if each.key not in self.new.values]
        odd += [each.key for each in draws[1] if not each.replaced]
        return {key.owner for key in odd if call_of(key) in calls}

    def _described(self, owner: str) -> str:
        layer = self.new.layers.get(owner) or self.old.layers[owner]
        return f"{layer.name} ({', '.join(filter(None, [layer.cls, where(layer.place)]))})"


def _squeezed(shape: tuple[int, ...]) -> list[int]:
    return [size for size in shape if size != 1]


def _plain(name: str) -> str:
    return re.sub(r"_\d+$", "", name).replace("accuracy", "acc")


def _listed(names: list[str]) -> str:
    names = list(dict.fromkeys(names))
    more = f" and {len(names) - _NAMES_SHOWN} more" if len(names) > _NAMES_SHOWN else ""
    return ", ".join(names[:_NAMES_SHOWN]) + more
