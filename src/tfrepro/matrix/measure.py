"""From an issue and a stack to a cell."""

from dataclasses import replace

import msgspec

from tfrepro.catalogue.issue import Issue
from tfrepro.environments import host
from tfrepro.errors import CouldNotTest
from tfrepro.matrix.memo import Entry, Memo
from tfrepro.record.cell import FAULTS, Cell, judge, settle, shown_symptom
from tfrepro.record.messages import tidy
from tfrepro.running.outcome import Outcome
from tfrepro.running.runner import NO_GPU, Runner
from tfrepro.running.server import guest_fingerprint
from tfrepro.scratch import scratch
from tfrepro.stacks.stack import Stack
from tfrepro.storage import fingerprint
from tfrepro.workspace import Workspace

NO_PINS = "its pins cannot be installed into this interpreter; use --on"
EXCUSES = (NO_GPU, NO_PINS)
"""Reasons for not running that are no fault."""

_FRESH_RUNS_WHEN_IN_DOUBT = 4
_FORKED = -1
"""An attempt's number. Those from 0 on run in fresh processes."""


class NotCached(Exception):
    """A measurer that has no runner needed one."""


def script_stack(workspace: Workspace, issue: Issue, script: str, stack: Stack) -> Stack:
    """The stack that one of a cell's scripts runs on, after its `on` and its `pins`."""
    settings = issue.scripts[script]
    base = workspace.stacks_by_id[settings.on] if settings.on else stack
    pins = settings.pins_for(base.lock.python_minor)
    lock = base.lock.with_pins(pins)
    if lock is base.lock:
        return base
    if base.interpreter:
        raise CouldNotTest(NO_PINS)
    named = (*base.request.pins, *map(str, pins))
    return replace(base, request=msgspec.structs.replace(base.request, pins=named), lock=lock)


class Measurer:
    """`fresh` turns off both the fork server and the local cache."""

    def __init__(self, workspace: Workspace, runner: Runner | None, *, fresh: bool = False) -> None:
        self._workspace = workspace
        self._runner = runner
        self._fresh = fresh
        self._memo = Memo(reuse=not fresh)

    def cell(self, issue: Issue, stack: Stack, *, confirm: bool = False) -> Cell:
        """With `confirm`, or if it is a fault or contradicts the record, from fresh processes."""
        if not issue.applies_to(stack):
            return Cell("not-applicable")
        try:
            return self._confirmed(issue, stack, confirm)
        except CouldNotTest as reason:
            return Cell("not-run", reason=str(reason))

    def measure(self, issue: Issue, stack: Stack, attempt: int = _FORKED) -> Cell:
        """One run of the scripts, whether or not the issue applies."""
        if stack.request.device == "gpu" and not host.gpus():
            raise CouldNotTest(NO_GPU)
        cell = judge(issue.symptoms, self._outcomes(issue, stack, attempt))
        return self._workspace.stamped(issue, stack, cell)

    def _confirmed(self, issue: Issue, stack: Stack, confirm: bool) -> Cell:
        first = self.measure(issue, stack, 0 if self._fresh else _FORKED)
        recorded = self._workspace.expected_cell(issue, stack)
        expected = [recorded] if recorded and recorded.measured else []
        if not confirm and first.verdict not in FAULTS and all(map(first.agrees_with, expected)):
            return first
        runs = [self.measure(issue, stack, 0)]
        # A record of other scripts is no evidence that these ones are unsteady.
        if not all(map(runs[0].agrees_with, [first, *filter(first.same_inputs, expected)])):
            runs += [self.measure(issue, stack, n) for n in range(1, _FRESH_RUNS_WHEN_IN_DOUBT)]
        return settle(runs)

    def _outcomes(self, issue: Issue, stack: Stack, attempt: int) -> dict[str, Outcome]:
        files: dict[str, bytes] = {}
        if "make" in issue.scripts:
            made = self._entry(issue, "make", stack, 0, {})
            if made.outcome.status != "passed":
                return {"make": tidy(made.outcome)}
            files = made.files
        outcomes = {"repro": tidy(self._entry(issue, "repro", stack, attempt, files).outcome)}
        if shown_symptom(issue.symptoms, outcomes["repro"]):
            for name in ("fixed", *issue.advice):
                outcomes[name] = tidy(self._entry(issue, name, stack, attempt, files).outcome)
        return outcomes

    def _entry(
        self, issue: Issue, script: str, stack: Stack, attempt: int, files: dict[str, bytes]
    ) -> Entry:
        target = script_stack(self._workspace, issue, script, stack)
        if target is not stack:
            attempt = max(attempt, 0)  # a server is not worth starting for one script
        inputs = self._inputs(issue, script, stack)
        entry = None if target.interpreter else self._memo.get(fingerprint(inputs, str(attempt)))
        if entry:
            return entry
        if self._runner is None:
            raise NotCached
        with scratch() as folder:
            given, written = folder / "given", folder / "written"
            for path, data in files.items():
                (given / path).parent.mkdir(parents=True, exist_ok=True)
                (given / path).write_bytes(data)
            run = self._runner.run_script(
                target,
                issue.path(script),
                limits=issue.limits,
                fresh=attempt != _FORKED,
                inputs=given if files else None,
                keep=written if script == "make" else None,
            )
            kept = (path for path in written.rglob("*") if path.is_file())
            entry = Entry(run.outcome, {str(p.relative_to(written)): p.read_bytes() for p in kept})
        if issue.path(script).read_bytes() != issue.code[script]:
            raise CouldNotTest(f"{issue.slug}/{script}.py changed while it was being run")
        # A busy machine, a full disk or a kill from outside may not recur.
        lasting = not target.interpreter and not _circumstantial(run.outcome)
        for number in {attempt, attempt if run.forked else max(attempt, 0)}:
            self._memo.put(fingerprint(inputs, str(number)), entry, lasting=lasting)
        return entry

    def _inputs(self, issue: Issue, script: str, stack: Stack) -> str:
        target = script_stack(self._workspace, issue, script, stack)
        ran = self._workspace.script_fingerprint(issue, script, stack)
        return fingerprint(guest_fingerprint(), script, ran, repr(target.variables))


def _circumstantial(outcome: Outcome) -> bool:
    return outcome.type in ("time", "SIGKILL", "SIGTERM", "KeyboardInterrupt") or any(
        "No space left on device" in link.message for link in outcome.links
    )
