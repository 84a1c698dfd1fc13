"""A workspace for reading a whole record at once, in little memory."""

import sys
from pathlib import Path

import msgspec

from tfrepro.record.cell import Cell
from tfrepro.running.outcome import Outcome
from tfrepro.stacks.stack import Stack
from tfrepro.workspace import Workspace

_NOTHING: dict[str, object] = {}


class LeanWorkspace(Workspace):
    """An issue's cells share what they have in common, which is nearly all.

    Its cells must not be written back: one that is up to date loses its scripts' fingerprints,
    which only serve to judge a cell that is not.
    """

    def __init__(self, root: str | Path | None = None) -> None:
        super().__init__(root)
        self._lean: set[Stack] = set()
        self._outcomes: dict[object, dict[str, Outcome]] = {}

    def cells(self, stack: Stack) -> dict[str, Cell]:
        cells = super().cells(stack)
        if stack not in self._lean:
            self._lean.add(stack)
            lean = {i.slug: self._shared(i.slug, stack) for i in self.issues if i.slug in cells}
            cells.clear()  # the keys too are then the issues' own
            cells.update(lean)
        return cells

    def _shared(self, slug: str, stack: Stack) -> Cell:
        cell = self.cells(stack)[slug]
        is_current = self.current_cell(self.issue(slug), stack) is cell
        return msgspec.structs.replace(
            cell,
            outcomes=self._outcomes.setdefault((slug, *cell.outcomes.items()), cell.outcomes),
            runs=cell.runs or _NOTHING,
            ran=_NOTHING if is_current else cell.ran,
            **{key: sys.intern(getattr(cell, key)) for key in ("symptom", "scripts", "lock")},
        )
