"""An issue's cells along one line of stacks, as the runs that a grid draws."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from packaging.version import Version

from tfrepro.record.kerases import other_keras
from tfrepro.record.marks import mark
from tfrepro.record.profile import Profile
from tfrepro.rules.changes import standing_on
from tfrepro.stacks.lines import Line, release_stack
from tfrepro.stacks.stack import Stack


class Look(NamedTuple):
    """How a cell is drawn. Each has its own sign, so that colour is never the only clue."""

    name: str
    sign: str
    label: str
    meaning: str


LOOKS = {
    "S": Look("silent", "!", "silent wrong result", "no error, but a wrong value; the fix passes"),
    "X": Look("affected", "✕", "affected", "an error, crash or hang; the fix passes"),
    "+": Look(
        "dormant", "+", "dependency issue", "affected once a dependency's version is changed"
    ),
    ".": Look("unaffected", "✓", "unaffected", "the repro ran and passed"),
    "-": Look("not-applicable", "·", "not applicable", "the issue cannot be expressed there"),
    "?": Look("not-run", "?", "not run", "nothing is known"),
    "~": Look("flaky", "~", "flaky", "fresh runs disagree"),
    "o": Look("other-keras", "o", "other Keras", "the repro took the stack's other Keras"),
    "F": Look("fix-fails", "F", "fix fails", "the symptom shows, and the fix does not pass"),
    "U": Look("unexpected", "U", "unexpected", "the repro fails in a way that is not described"),
}


def look(profile: Profile, stack: Stack) -> Look:
    issue, cell = profile.issue, profile.row.get(stack.id)
    if cell and cell.measured and other_keras(issue, stack):
        return LOOKS["o"]
    if cell and cell.verdict == "affected" and standing_on(issue, stack, cell).state == "dormant":
        return LOOKS["+"]
    return LOOKS[mark(issue, cell)]


class Column(NamedTuple):
    stack: Stack
    label: str
    """Stands alone, such as `2.15`."""
    group: str
    tick: str
    """Stands under its group, such as `15` under `2.x`."""


class Run(NamedTuple):
    """Neighbouring columns whose cells have the same verdict and symptom."""

    look: Look
    start: int
    length: int
    label: str
    symptom: str


@dataclass(frozen=True)
class Ruler:
    """The columns of one line."""

    line: Line
    columns: Sequence[Column]

    @property
    def name(self) -> str:
        return _NAMES.get(self.line.axis, self.line.title)

    @cached_property
    def groups(self) -> list[tuple[str, int]]:
        """Each heading, with the number of columns under it."""
        return [(name, len([*under])) for name, under in groupby(c.group for c in self.columns)]

    def runs(self, profile: Profile) -> list[Run]:
        def key(column: Column) -> tuple[Look, str, str]:
            cell = profile.row.get(column.stack.id)
            # Off the ordered lines, a neighbour is no successor, so nothing is joined.
            alone = "" if self.line.ordered else column.stack.id
            shown = look(profile, column.stack)
            return shown, cell.symptom if cell and shown is not LOOKS["o"] else "", alone

        runs, start = [], 0
        for (shown, symptom, _), group in groupby(self.columns, key):
            first, *others = (column.label for column in group)
            label = f"{first}\N{EN DASH}{others[-1]}" if others else first
            runs.append(Run(shown, start, 1 + len(others), label, symptom))
            start += 1 + len(others)
        return runs

    def rows(self, profiles: Sequence[Profile]) -> list[tuple[Profile, list[Run]]]:
        """What bites on the newest column comes first, and of that, what began latest."""

        def recency(row: tuple[Profile, list[Run]]) -> tuple[int, ...]:
            profile, runs = row
            if biting := [run for run in runs if run.symptom]:
                dormant = all(run.look.name == "dormant" for run in biting)
                first, last = biting[0], biting[-1]
                return (
                    dormant,
                    -(last.start + last.length),
                    -first.start,
                    last.look.name != "silent",
                )
            in_doubt = any(run.look.name == "not-run" for run in runs)
            return 2, not in_doubt, profile.confirmed

        return sorted(((profile, self.runs(profile)) for profile in profiles), key=recency)


_NAMES = {"keras": "Keras 3", "standalone": "Standalone Keras", "extra": "Other", "gpu": "GPU"}


def ruler(line: Line, stacks: Sequence[Stack]) -> Ruler:
    if line.axis == "python":
        # A Python is worth seeing only beside the one that its release usually gets.
        usual = (release_stack(stacks, stack.request.tensorflow) for stack in line.stacks)
        shown = sorted({*line.stacks, *filter(None, usual)}, key=_by_release_and_python)
    else:
        shown = line.stacks
    return Ruler(line, [_column(line, stack) for stack in shown])


def _by_release_and_python(stack: Stack) -> tuple[Version, Version, str]:
    return Version(stack.request.tensorflow), Version(stack.lock.python), stack.id


def _column(line: Line, stack: Stack) -> Column:
    label, request = line.label(stack), stack.request
    if not line.ordered:
        pins = " ".join(request.pins).replace("tensorflow-", "").replace("==", " ")
        varied = pins or (f"Keras {request.keras}" if request.keras else f"Python {request.python}")
        tick = request.python if line.axis == "python" else varied
        return Column(stack, label, f"TF {request.tensorflow}", tick)
    major, _, tick = label.partition(".")
    return Column(stack, label, f"{major}.x", tick if line.axis == "tensorflow" else label)
