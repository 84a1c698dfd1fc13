"""Where an issue occurs, derived from its cells. Nothing here does I/O.

Each TensorFlow release from 2.16 on brings a newer Keras too. So a package is named only where two
stacks that differ in it alone give different results.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from tfrepro.record.cell import Cell
from tfrepro.stacks.lines import Line, neighbours
from tfrepro.stacks.releases import minor_name
from tfrepro.stacks.stack import Stack

Row = Mapping[str, Cell]
"""One issue's cells, by stack id."""


def spans(flags: Sequence[bool]) -> list[tuple[int, int]]:
    """The first and last index of each unbroken run of True."""
    runs = (list(run) for flag, run in groupby(range(len(flags)), flags.__getitem__) if flag)
    return [(run[0], run[-1]) for run in runs]


def range_on(line: Line, holds: Callable[[Stack], object]) -> str:
    """Such as `<=1.12, 2.3, >=2.16`. A stack that was not measured is never inside a range."""
    flags = [bool(holds(stack)) for stack in line.stacks]
    if not line.ordered:
        return ", ".join(line.label(stack) for stack in line.stacks if holds(stack))
    texts = []
    for first, last in spans(flags):
        start, end = (line.label(line.stacks[at]) for at in (first, last))
        # "Keras <=3.4" would seem to take in Keras 2, and "standalone Keras >=2.2" Keras 3.
        from_start = first == 0 and line.axis == "tensorflow"
        to_end = last == len(flags) - 1 and line.axis != "standalone"
        if from_start != to_end and not (first == 0 and to_end):
            texts.append(f"<={end}" if from_start else f">={start}")
        else:
            texts.append(start if first == last else f"{start} to {end}")
    return ", ".join(texts)


def shows_symptom(cell: Cell) -> bool:
    return bool(cell.symptom)


@dataclass(frozen=True)
class Range:
    """The stacks whose cells pass a test, and the packages that decide it."""

    lines: Sequence[Line]
    row: Row
    test: Callable[[Cell], bool] = shows_symptom
    replaced: str = ""
    """A package that the repro puts over each stack's own, whose version there says nothing."""
    known: Callable[[str], bool | None] | None = None
    """From a stack's id, for what is no issue and so has no row."""

    @classmethod
    def of(cls, lines: Sequence[Line], holds: Mapping[str, bool]) -> "Range":
        return cls(lines, {}, known=holds.get)

    def holds(self, stack: Stack) -> bool | None:
        """None where nothing was measured."""
        return (self.known or self._holds.get)(stack.id)

    def line(self, axis: str) -> Line | None:
        return next((line for line in self.lines if line.axis == axis), None)

    @cached_property
    def by_keras(self) -> bool:
        """Whether the version of Keras 3 matters."""
        alone = any(self.holds(s) and self._on_its_release(s) is None for s in self._on("keras"))
        mixed = len({self.holds(stack) for stack in self._keras3}) > 1
        return alone or self._differ(sharing="tensorflow") or (mixed and not self.by_tensorflow)

    @cached_property
    def by_tensorflow(self) -> bool:
        """Whether TensorFlow's version matters under one and the same Keras 3."""
        return self._differ(sharing="keras")

    def by_flavour(self, axis: str) -> bool:
        """Whether tf-keras, or standalone Keras, fares otherwise than its TensorFlow's own."""
        pairs = ((self.holds(stack), self._on_its_release(stack)) for stack in self._on(axis))
        return any(one is not None and one != other and (one or other) for one, other in pairs)

    def __str__(self) -> str:
        """Such as `TensorFlow 1.14 to 2.1; Keras 3.0 to 3.11`. Empty if it holds nowhere."""
        return "; ".join(filter(None, self._parts()))

    @property
    def fixed_in(self) -> str:
        """The release from which the repro passes for good. Empty if there is none."""
        releases = self._on("tensorflow")
        if self.follows_keras:
            line, stacks = self.line("keras"), self._on("keras")
            before = [stack for stack in releases if stack.flavour != "keras3"][-1:]
            if not any(map(self.holds, stacks)) and any(map(self.holds, before)):
                stacks = [*before, *stacks]
        else:
            line, stacks = self.line("tensorflow"), releases
        if not any(map(self.holds, stacks)):
            line, stacks = self.line("tensorflow"), releases
        last = max((at for at, stack in enumerate(stacks) if self.holds(stack)), default=None)
        following = None if last is None else next(iter(stacks[last + 1 :]), None)
        cell = following and self.row.get(following.id)
        if not (line and following and cell and cell.verdict == "unaffected"):
            return ""
        release = following.release_of("tensorflow")
        later = (
            s for each in self.lines for s in each.stacks if s.release_of("tensorflow") >= release
        )
        lingers = line.axis == "tensorflow" and any(map(self.holds, later))  # with another Keras
        return "" if lingers else f"{line.title} {line.label(following)}"

    @property
    def follows_keras(self) -> bool:
        return self.by_keras or (self.by_flavour("tf-keras") and not self.by_tensorflow)

    def _parts(self) -> Iterator[str]:
        def named(axis: str, holds: Callable[[Stack], object] = self.holds) -> str:
            line = self.line(axis)
            text = range_on(line, holds) if line else ""
            return f"{line.title} {text}" if line and text and axis != "extra" else text

        legacy = named("tf-keras") if self.by_flavour("tf-keras") else ""
        if legacy and self.replaced == "tf-keras":
            legacy = self._by_python(self._on("tf-keras"))
        if self.follows_keras and self.line("keras"):
            yield named("tensorflow", lambda s: s.flavour != "keras3" and self.holds(s))
            later = named("tensorflow", lambda s: s.flavour == "keras3" and self.holds(s))
            both = [later] * self.by_tensorflow + [named("keras")]
            yield " with ".join(filter(None, both)) or later
        else:
            spared = self.by_flavour("tf-keras") and not legacy
            yield named("tensorflow") + ", but not with tf-keras" * spared
        yield legacy
        yield named("standalone") if self.by_flavour("standalone") else ""
        for axis in ("python", "extra", "gpu"):
            yield named(axis, lambda stack: self.holds(stack) and not self._is_implied(stack))

    def _by_python(self, stacks: Sequence[Stack]) -> str:
        parts = []
        for python, group in groupby(filter(self.holds, stacks), lambda s: s.lock.python_minor):
            first, *others = (minor_name(stack.request.tensorflow) for stack in group)
            span = f"{first} to {others[-1]}" if others else first
            parts.append(f"Python {python} (TensorFlow {span}, tf-keras)")
        return ", ".join(parts)

    def _is_implied(self, stack: Stack) -> bool:
        if stack.request.device == "gpu":
            return False  # a CPU run says nothing of it
        alike = (s for s in self._on("keras") if s.release_of("keras") == stack.release_of("keras"))
        return bool(self._on_its_release(stack) or (self.by_keras and any(map(self.holds, alike))))

    def _differ(self, sharing: str) -> bool:
        groups: dict[object, set[bool | None]] = {}
        for stack in self._keras3:
            groups.setdefault(stack.release_of(sharing), set()).add(self.holds(stack))
        return any(len(results) > 1 for results in groups.values())

    @cached_property
    def _holds(self) -> dict[str, bool]:
        tested = ((id, cell, self.test(cell)) for id, cell in self.row.items())
        return {id: result for id, cell, result in tested if result or cell.verdict != "not-run"}

    @cached_property
    def _keras3(self) -> list[Stack]:
        """Those that were measured, and differ from their release's own only in Keras."""
        stacks = [*self._on("tensorflow"), *self._on("keras")]
        stacks += [s for s in self._on("extra") if s.request.keras and not s.request.pins]
        return [s for s in stacks if s.flavour == "keras3" and self.holds(s) is not None]

    def _on(self, axis: str) -> list[Stack]:
        line = self.line(axis)
        return line.stacks if line else []

    def _on_its_release(self, stack: Stack) -> bool | None:
        """Whether it holds on the stack of the same TensorFlow release."""
        return self._releases.get(stack.release_of("tensorflow"))

    @cached_property
    def _releases(self) -> dict[object, bool | None]:
        return {each.release_of("tensorflow"): self.holds(each) for each in self._on("tensorflow")}


def edges(lines: Sequence[Line], row: Row) -> Iterator[tuple[Stack, Stack]]:
    """Neighbouring stacks whose cells differ, and so end a range."""
    for one, other in neighbours(lines):
        cells = row.get(one.id), row.get(other.id)
        if cells[0] and cells[1] and cells[0].label != cells[1].label:
            yield one, other
