"""A catalogue with its stacks and its record: the checkout's, the wheel's, or a user's own."""

import os
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

import msgspec

from tfrepro.catalogue.behaviour import behaviour
from tfrepro.catalogue.issue import Issue, read_issue
from tfrepro.census.store import Census
from tfrepro.companions.table import Table
from tfrepro.errors import BadInput, suggestion
from tfrepro.record.cell import Cell, judge_again
from tfrepro.record.profile import Profile
from tfrepro.record.results import Record, read_cells
from tfrepro.stacks.lines import Line, lines
from tfrepro.stacks.stack import Stack
from tfrepro.stacks.table import read_stacks
from tfrepro.storage import fingerprint

_PACKAGE = Path(__file__).resolve().parent
_SHIPPED = _PACKAGE / "data"
_BUILT_IN = _SHIPPED if _SHIPPED.is_dir() else _PACKAGE.parents[1]


class Workspace:
    """Reads each file when it is first needed, and only once."""

    def __init__(self, root: str | Path | None = None) -> None:
        chosen = root or os.environ.get("TFREPRO_CATALOGUE")
        self.root = Path(chosen).expanduser().resolve() if chosen else _BUILT_IN
        self.repros = self.root / "repros"
        self.results = self.root / "matrix" / "results"
        self.report = self.root / "REPORT.md"
        own_stacks = (self.root / "matrix" / "stacks.toml").exists()
        self.stack_folder = (self.root if own_stacks else _BUILT_IN) / "matrix"
        self.writable = self.root != _SHIPPED
        self._issues: dict[str, Issue] = {}
        self._cells: dict[str, dict[str, Cell]] = {}

    @cached_property
    def slugs(self) -> list[str]:
        if not self.repros.is_dir():
            raise BadInput(f"{self.root} is no catalogue: it has no repros folder")
        folders = (path for path in self.repros.iterdir() if not path.name.startswith((".", "_")))
        return sorted(path.name for path in folders if path.is_dir())

    @cached_property
    def issues(self) -> list[Issue]:
        return [self.issue(slug) for slug in self.slugs]

    def issue(self, slug: str) -> Issue:
        if slug not in self._issues:
            if slug not in self.slugs:
                hint = suggestion(slug, self.slugs) or "; `tfrepro list` names them all"
                raise BadInput(f"there is no issue {slug!r}{hint}")
            issue = read_issue(self.repros / slug)
            named = {f"scripts.{name}.on": script.on for name, script in issue.scripts.items()}
            for field, stack_id in (named | {"reported_on": issue.reported_on}).items():
                if stack_id and stack_id not in self.stacks_by_id:
                    raise BadInput(
                        f"{issue.folder / 'issue.toml'}: `{field}` must be the id of a stack, "
                        f"not {stack_id!r}{suggestion(stack_id, self.stacks_by_id)}"
                    )
            self._issues[slug] = issue
        return self._issues[slug]

    def select(self, slugs: Iterable[str]) -> list[Issue]:
        """The issues named, or all if none is."""
        return [self.issue(slug) for slug in sorted(set(slugs))] or self.issues

    def own_stack_folder(self) -> Path:
        """The folder of `stacks.toml`, for a caller that will write there."""
        if not self.writable or self.stack_folder.parent != self.root:
            raise BadInput(
                "stacks can be added only to a checkout, or a catalogue with a matrix/stacks.toml"
            )
        return self.stack_folder

    @cached_property
    def stacks(self) -> list[Stack]:
        return read_stacks(self.stack_folder)

    @cached_property
    def stacks_by_id(self) -> dict[str, Stack]:
        return {stack.id: stack for stack in self.stacks}

    @cached_property
    def census(self) -> Census:
        return Census(self.root / "matrix" / "census")

    @cached_property
    def companions(self) -> Table:
        return Table(self.root / "matrix" / "companions", self.stacks)

    @cached_property
    def lines(self) -> list[Line]:
        return lines(self.stacks)

    def cells(self, stack: Stack) -> dict[str, Cell]:
        """The recorded cells of a stack, by slug. One outside the matrix has none."""
        if stack.axis is None:
            return {}
        if stack.id not in self._cells:
            self._cells[stack.id] = read_cells(self.results, stack.id)
        return self._cells[stack.id]

    @property
    def record(self) -> Record:
        return {stack.id: self.cells(stack) for stack in self.stacks}

    def row(self, slug: str) -> dict[str, Cell]:
        """An issue's recorded cells, by stack id, oldest first."""
        issue = self.issue(slug)
        return {s.id: cell for s in self.stacks if (cell := self.expected_cell(issue, s))}

    def profile(self, issue: Issue) -> Profile:
        return Profile(issue, self.lines, self.row(issue.slug))

    def lock_fingerprint(self, issue: Issue, stack: Stack) -> str:
        """Covers the stack's lock, and those of the stacks that the issue's scripts name."""
        others = [self.stacks_by_id[s.on].lock.fingerprint for s in issue.scripts.values() if s.on]
        return fingerprint(stack.lock.fingerprint, *others) if others else stack.lock.fingerprint

    def script_fingerprint(self, issue: Issue, script: str, stack: Stack) -> str:
        """Covers all that one script's outcome depends on."""
        settings = issue.scripts[script]
        base = self.stacks_by_id[settings.on] if settings.on else stack
        reads_files = "make" in issue.scripts and script != "make"
        return fingerprint(
            behaviour(issue.code[script]),
            base.lock.fingerprint,
            msgspec.json.encode((settings.pins_for(base.lock.python_minor), issue.limits)),
            self.script_fingerprint(issue, "make", stack) if reads_files else "",
        )

    def stamped(self, issue: Issue, stack: Stack, cell: Cell) -> Cell:
        """A cell whose outcomes are those of today's scripts, with their fingerprints."""
        ran = {name: self.script_fingerprint(issue, name, stack) for name in cell.outcomes}
        lock = self.lock_fingerprint(issue, stack)
        return msgspec.structs.replace(cell, scripts=issue.fingerprint, lock=lock, ran=ran)

    def current_cell(self, issue: Issue, stack: Stack) -> Cell | None:
        """The recorded cell, judged by today's symptoms. None if it no longer counts."""
        cell = self.cells(stack).get(issue.slug)
        if cell is None or (cell.verdict == "not-applicable") == issue.applies_to(stack):
            return None
        inputs = (issue.fingerprint, self.lock_fingerprint(issue, stack))
        if not cell.measured or (cell.scripts, cell.lock) == inputs:
            return cell
        current = [
            name
            for name in issue.scripts
            if cell.ran.get(name) == self.script_fingerprint(issue, name, stack)
        ]
        again = judge_again(issue.symptoms, cell, current)
        return again and self.stamped(issue, stack, again)

    def expected_cell(self, issue: Issue, stack: Stack) -> Cell | None:
        """The current cell, or else one that is out of date."""
        cell = self.cells(stack).get(issue.slug)
        edited = cell and cell.ran and cell.scripts != issue.fingerprint
        return (edited and self.current_cell(issue, stack)) or cell
