"""What an upgrade does to a command: the same job on a baseline and on a target."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, get_args

from tfrepro.analysis.traces import Trace
from tfrepro.catalogue.issue import Issue
from tfrepro.errors import Exit
from tfrepro.prose import markdown_cell, markdown_code, markdown_table, printable
from tfrepro.running.outcome import Outcome, as_json
from tfrepro.stacks.reading import Reading
from tfrepro.trials import wording
from tfrepro.trials.failures import known_slugs, missing_package, same_failure
from tfrepro.trials.pytest_results import SKIPPED
from tfrepro.trials.results import Progress, Result, run_on
from tfrepro.trials.table import overruled_note
from tfrepro.trials.tracing import Tracer
from tfrepro.trials.trial import Job, Trial, has_failed
from tfrepro.workspace import Workspace

Verdict = Literal["regression", "could-not-test", "already-broken", "fixed", "passes"]
"""The gravest first."""

_NOT_REACHED = Outcome("not-run", message="the run did not reach this test")
_SHOWN = 50
_TRAINS = re.compile(
    r"(Model|Sequential)\(\)\.(fit|fit_generator|train_on_batch)$|Tape\(\)\.gradient$"
)
_NOT_COMPARED = "It trained a model, and the numbers were not compared. To compare them:"


@dataclass(frozen=True)
class Change:
    name: str
    """A pytest node id, or the command line."""
    verdict: Verdict
    before: Outcome
    after: Outcome
    known: list[str]
    differently: bool
    """Whether it fails on both stacks, but not in the same way."""

    @property
    def details(self) -> list[str]:
        lines = [
            f"before: {wording.describe(self.before)}",
            f"after: {wording.describe(self.after)}",
        ]
        lines += ["it fails differently now, which may hide a regression"] * self.differently
        lines += filter(None, [wording.remedy(self.after) or wording.remedy(self.before)])
        return lines + [f"known: tfrepro show {slug}" for slug in self.known]


def verdict_of(before: Outcome, after: Outcome, known: bool = False) -> Verdict:
    """`known` says that the catalogue explains the failure on the target."""
    unasked = missing_package(before) or (missing_package(after) and not known)
    # A baseline that met one of our limits was not seen to be broken.
    if unasked or before.status in ("not-run", "timed-out", "over-limit"):
        return "passes" if after.status == "passed" and before == SKIPPED else "could-not-test"
    if after.status == "not-run":
        return "could-not-test"
    if before.status == "passed":
        return "regression" if has_failed(after) else "passes"
    return "already-broken" if has_failed(after) else "fixed"


def changes(name: str, before: Trial, after: Trial, issues: Sequence[Issue]) -> list[Change]:
    """One for each test, and one for the command unless its tests account for its outcome."""

    def change(name: str, old: Outcome, new: Outcome) -> Change:
        known = known_slugs([new], issues) if has_failed(new) else []
        verdict = verdict_of(old, new, bool(known))
        differently = verdict == "already-broken" and not same_failure(old, new, issues)
        return Change(name, verdict, old, new, known, differently)

    found = (
        [change(*pair) for pair in _pairs(before, after)] if before.tests and after.tests else []
    )
    if not found or "" in before.failures or "" in after.failures:
        # Where some tests passed and then none could run, the failing ones are beside the point.
        some_passed = not found and Outcome("passed") in before.tests.values()
        old = before.outcome if "" in before.failures or not some_passed else Outcome("passed")
        found.insert(0, change(name, old, next(iter(after.failures.values()), after.outcome)))
    return found


def _pairs(before: Trial, after: Trial) -> Iterator[tuple[str, Outcome, Outcome]]:
    """A module that could not be collected on one stack gives its outcome to each of its tests."""
    tests = dict.fromkeys([*before.tests, *after.tests])
    parents = {parent for test in tests for parent in _parents(test)}
    for test in (test for test in tests if test not in parents):
        old, new = (
            next(
                (trial.tests[n] for n in (test, *_parents(test)) if n in trial.tests), _NOT_REACHED
            )
            for trial in (before, after)
        )
        if (old, new) != (SKIPPED, SKIPPED):
            yield test, old, new


def _parents(test: str) -> list[str]:
    path = test.partition("::")[0]
    cuts = [at for at in range(len(test)) if test.startswith("::", at) or path[at : at + 1] == "/"]
    return [test[:at] for at in reversed(cuts)]


@dataclass(frozen=True)
class Comparison:
    command: str
    before: Result
    after: Result
    changes: list[Change]
    trace: Trace = field(default_factory=Trace)
    """The calls that reached the libraries on the baseline."""
    compare_with: str = ""
    """The command that would compare the numbers, if a model was trained."""

    @property
    def has_trained(self) -> bool:
        calls = (call for calls in self.trace.files.values() for call in calls)
        return any(_TRAINS.search(f"{call.owner}.{call.word}") for call in calls)

    @property
    def notes(self) -> list[str]:
        return [f"{_NOT_COMPARED} {self.compare_with}"] if self.compare_with else []

    @property
    def verdict(self) -> Verdict:
        return min((change.verdict for change in self.changes), key=get_args(Verdict).index)

    @property
    def status(self) -> Exit:
        if self.verdict == "regression":
            return Exit.FINDINGS
        return Exit.COULD_NOT_TEST if self.blocking else Exit.OK

    @property
    def blocking(self) -> list[Change]:
        """What fails on both stacks blocks too, unless it fails alike and other tests pass."""
        tested = any(change.verdict in ("passes", "fixed", "regression") for change in self.changes)
        return [
            change
            for change in self.changes
            if change.verdict in ("regression", "could-not-test")
            or (change.verdict == "already-broken" and (change.differently or not tested))
        ]

    @property
    def logs(self) -> list[str]:
        return [end.trial.log for end in (self.before, self.after) if end.trial.log]

    def document(self) -> dict[str, object]:
        return {
            "verdict": self.verdict,
            "from": as_json(self.before.trial.outcome),
            "to": as_json(self.after.trial.outcome),
            "known": sorted({slug for change in self.changes for slug in change.known}),
            "tests": [
                {
                    "test": change.name,
                    "verdict": change.verdict,
                    "from": as_json(change.before),
                    "to": as_json(change.after),
                    "known": change.known,
                }
                for change in self.changes
                if change.name != self.command
            ],
            "compare": self.compare_with or None,
            "logs": self.logs,
        }

    def text(self) -> str:
        lines = [f"{self.command}: {self._tally()}"]
        for change in self._shown():
            if len(self.changes) > 1 or change.name != self.command:
                lines.append(f"  {_words(change.verdict)}: {change.name}")
            lines += [f"    {line}" for line in change.details]
        lines += overruled_note([self.before, self.after])
        lines += [_NOT_COMPARED, f"  {printable(self.compare_with)}"] * bool(self.compare_with)
        return "\n".join(lines + [f"Log: {log}" for log in self.logs])

    def markdown(self) -> str:
        rows = [
            [_words(c.verdict), markdown_cell([c.name]), markdown_cell(c.details)]
            for c in self._shown()
        ]
        parts = [f"{markdown_code(self.command)}: {self._tally()}"]
        parts += [markdown_table(["Verdict", "What", "Outcomes"], rows)] * bool(rows)
        parts += [f"{_NOT_COMPARED} {markdown_code(self.compare_with)}"] * bool(self.compare_with)
        return "\n\n".join(parts + overruled_note([self.before, self.after]))

    def _shown(self) -> list[Change]:
        telling = [change for change in self.changes if change.verdict != "passes"]
        return sorted(telling, key=lambda c: get_args(Verdict).index(c.verdict))[:_SHOWN]

    def _tally(self) -> str:
        if [change.name for change in self.changes] == [self.command]:
            said = {
                "passes": "passes on both stacks",
                "already-broken": "already broken, so nothing was tested",
            }
            return said.get(self.verdict) or _words(self.verdict)
        counts = Counter(change.verdict for change in self.changes)
        tally = ", ".join(f"{_words(v)} {counts[v]}" for v in get_args(Verdict) if counts[v])
        cut = len(self.changes) - counts["passes"] > _SHOWN
        return tally + (f" (the first {_SHOWN} are shown; JSON output has all)" if cut else "")


def compare(
    job: Job,
    before: Reading,
    after: Reading,
    workspace: Workspace,
    progress: Progress,
    between: Callable[[Trace], None] | None = None,
) -> Comparison:
    """`between` gets the baseline's trace, and may change the code before the target runs it."""
    job = job.between([before, after], workspace.stacks)
    tracer = Tracer()
    told = (lambda target: between(tracer.trace(target))) if between else None
    baseline, target = run_on(job, [before, after], workspace.stacks, progress, tracer, told)
    name = str(job.command)
    found = changes(name, baseline.trial, target.trial, workspace.issues)
    return Comparison(name, baseline, target, found, tracer.trace(target.stack))


def _words(verdict: Verdict) -> str:
    return verdict.replace("-", " ")
