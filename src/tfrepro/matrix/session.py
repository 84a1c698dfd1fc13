"""A run of the matrix: measure what the cache lacks, confirm the edges, update the record."""

import io
import os
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass, field
from typing import Any

import msgspec

from tfrepro.catalogue.issue import Issue
from tfrepro.environments import host, slots
from tfrepro.errors import BadInput, CouldNotTest
from tfrepro.matrix.complaints import could_not_run
from tfrepro.matrix.measure import Measurer, NotCached
from tfrepro.matrix.plan import Plan, reference
from tfrepro.matrix.progress import progress
from tfrepro.record import ranges
from tfrepro.record.cell import Cell
from tfrepro.record.results import read_cells, replaces, write_cells
from tfrepro.report.markdown import write_report
from tfrepro.stacks.stack import Stack
from tfrepro.storage import fingerprint
from tfrepro.workspace import Workspace

Place = tuple[str, str]
"""A stack's id and an issue's slug."""


@dataclass
class Session:
    workspace: Workspace
    issues: Sequence[Issue]
    stacks: Sequence[Stack]
    fresh: bool = False
    drop: bool = False
    pytest_arguments: Sequence[str] = ()
    cells: dict[Place, Cell] = field(default_factory=dict)

    def measure(self) -> None:
        places = [(stack.id, issue.slug) for stack in self.stacks for issue in self.issues]
        self._measure(places, confirm=False)

    def differences(self) -> dict[Place, Cell]:
        """The cells that belong in the record and are not yet there."""
        stacks = self.workspace.stacks_by_id
        return {
            (stack.id, issue.slug): cell
            for stack in self.stacks
            if stacks.get(stack.id) is stack
            for issue in self.issues
            if (cell := self.cells.get((stack.id, issue.slug)))
            and not could_not_run(cell)
            and replaces(cell, self.workspace.expected_cell(issue, stack))
        }

    def record(self, *, forget_removed_issues: bool = False) -> None:
        """Bring the record, and REPORT.md, up to date with what was measured."""
        self._confirm_edges()
        self._write(forget_removed_issues)
        write_report(Workspace(self.workspace.root))

    def _confirm_edges(self) -> None:
        """Rerun in fresh processes the cells on either side of each new edge of a range."""
        done: set[Place] = set()
        while not self.fresh and (places := sorted(self._new_edges() - done)):
            self._measure(places, confirm=True)
            done.update(places)

    def _write(self, forget_removed_issues: bool) -> None:
        workspace, differences = self.workspace, self.differences()
        # Another run may have written since this one began, so merge into what is there now.
        with slots.guard(f"record-{fingerprint(str(workspace.results))}"):
            for stack in (stack for stack in self.stacks if stack.axis):
                before = read_cells(workspace.results, stack.id)
                cells = dict(before)
                for issue in self.issues:
                    cell = differences.get((stack.id, issue.slug))
                    if cell and replaces(cell, cells.get(issue.slug)):
                        cells[issue.slug] = cell
                cells |= self._restamped(stack, cells)
                if forget_removed_issues:
                    cells = {s: c for s, c in cells.items() if (workspace.repros / s).is_dir()}
                if cells != before:
                    write_cells(workspace.results, stack, cells)

    def _restamped(self, stack: Stack, cells: dict[str, Cell]) -> dict[str, Cell]:
        """Cells with no fingerprint for each script, or that this run repeated after an edit."""
        workspace, found = self.workspace, {}
        for issue in workspace.issues:
            stored, current = cells.get(issue.slug), workspace.current_cell(issue, stack)
            if current and current.measured and stored == workspace.cells(stack).get(issue.slug):
                again = self.cells.get((stack.id, issue.slug))
                if (again and again.repeats(current)) if current != stored else not current.ran:
                    found[issue.slug] = workspace.stamped(issue, stack, current)
        return found

    def _new_edges(self) -> set[Place]:
        changed = self.differences()
        places = set()
        for slug in {slug for _, slug in changed}:
            new = {s.id: changed[s.id, slug] for s in self.stacks if (s.id, slug) in changed}
            for pair in ranges.edges(self.workspace.lines, self.workspace.row(slug) | new):
                if any(stack.id in new for stack in pair):
                    places |= {(stack.id, slug) for stack in pair}
        return {place for place in places if place in self.cells and self.cells[place].measured}

    def _measure(self, places: Sequence[Place], *, confirm: bool) -> None:
        stacks = {stack.id: stack for stack in self.stacks}
        cached = Measurer(self.workspace, None, fresh=self.fresh)
        # Whoever passes options to pytest expects it to see every cell.
        shortcut = confirm or not self.pytest_arguments
        missing: dict[str, list[str]] = {}
        for stack_id, slug in places:
            with suppress(NotCached):
                if shortcut:
                    issue = self.workspace.issue(slug)
                    self.cells[stack_id, slug] = cached.cell(
                        issue, stacks[stack_id], confirm=confirm
                    )
                    continue
            missing.setdefault(stack_id, []).append(slug)
            self.cells.pop((stack_id, slug), None)  # never written unconfirmed
        if not missing:
            return
        references = [reference(stack) for stack in self.stacks if stack.id in missing]
        plan = Plan(
            stacks=references, only=missing, fresh=self.fresh, confirm=confirm, drop=self.drop
        )
        with progress("confirming" if confirm else "measuring", missing) as advance:

            def receive(stack_id: str, slug: str, cell: Cell) -> None:
                self.cells[stack_id, slug] = cell
                advance(stack_id)

            self._run_pytest(plan, receive)

    def _run_pytest(self, plan: Plan, receive: Callable[[str, str, Cell], None]) -> None:
        import pytest  # slow to import, and a run that is wholly cached does without

        from tfrepro.matrix import plugin

        class Bridge:
            @pytest.hookimpl(tryfirst=True)
            def pytest_configure(self, config: pytest.Config) -> None:
                config.stash[plugin.PLAN] = plan

            def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
                sent: Any = dict(report.user_properties).get(plugin.CELL_PROPERTY)
                if report.when == "call" and sent:
                    receive(*msgspec.json.decode(sent, type=tuple[str, str, Cell]))
                elif report.failed and not sent:
                    folder, _, stack_id = report.nodeid.rpartition("::")
                    reason = report.longreprtext.strip().rpartition("\n")[2]
                    receive(stack_id, folder.rpartition("/")[2], Cell("not-run", reason=reason))

        own = [] if plan.confirm else self.pytest_arguments
        # The spare worker has the core while another waits for a download or for a hang.
        workers = min(host.cores() + 1, sum(map(len, (plan.only or {}).values())))
        remote = any(argument.startswith(("--tx", "--px")) for argument in own)
        root = self.workspace.root
        arguments = [
            *(str(self.workspace.repros), f"--rootdir={root}", f"--catalogue={root}"),
            *("-c", os.devnull, "--noconftest", "--assert=plain", "--capture=no", "--tb=short"),
            *("--disable-plugin-autoload", "-p", "no:cacheprovider", "-p", "xdist.plugin"),
            *("-p", plugin.__name__),
            *(["--dist=worksteal"] if remote else ["-n", str(workers if workers > 1 else 0)]),
            *own,
        ]
        with redirect_stdout(io.StringIO()) as transcript:
            status = pytest.main(arguments, plugins=[Bridge()])
        if status == pytest.ExitCode.INTERRUPTED and "KeyboardInterrupt" in transcript.getvalue():
            raise KeyboardInterrupt
        if status == pytest.ExitCode.USAGE_ERROR:
            raise BadInput("pytest refused its options, as it says above")
        if status not in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED):
            raise CouldNotTest(f"pytest stopped early:\n{transcript.getvalue()[-3000:]}")
