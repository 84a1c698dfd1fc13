"""The results of `tfrepro run`, with equal outcomes folded into ranges."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

from tfrepro.prose import columns, markdown_cell, markdown_code, markdown_table
from tfrepro.record.messages import generalized, gist
from tfrepro.trials import wording
from tfrepro.trials.failures import known_slugs
from tfrepro.trials.results import Result
from tfrepro.trials.trial import Job, Trial
from tfrepro.workspace import Workspace

_TESTS_SHOWN = 10


@dataclass(frozen=True)
class Row:
    """Results that are alike, on releases that follow each other in the matrix."""

    results: list[Result]
    known: list[str]

    @property
    def trial(self) -> Trial:
        return self.results[-1].trial

    def span(self, name: str) -> str:
        first, last = (getattr(self.results[end].versions, name) for end in (0, -1))
        return str(first) if first == last else f"{first} to {last}"

    @property
    def versions(self) -> list[str]:
        request = self.results[0].request
        pins = request.pins if len(request.pins) <= 2 else [f"{len(request.pins)} pins"]
        marks = ", ".join([*pins, *(["GPU"] if request.device == "gpu" else [])])
        return [
            self.span("tensorflow") + (f" ({marks})" if marks else ""),
            ("tf-keras " if request.tf_keras else "") + self.span("keras"),
            self.span("python"),
        ]

    @property
    def outcome(self) -> list[str]:
        """A headline, and then a line for each test that failed."""
        trial = self.trial
        failed = [f"{test}: {wording.describe(each)}" for test, each in trial.failures.items()]
        if "" in trial.failures or not failed:
            return [wording.summary(trial)]
        more = [f"and {len(failed) - _TESTS_SHOWN} more"] if len(failed) > _TESTS_SHOWN else []
        return [f"{len(failed)} of {len(trial.tests)} tests failed", *failed[:_TESTS_SHOWN], *more]


def known_in(trial: Trial, workspace: Workspace) -> list[str]:
    return known_slugs(trial.failures.values(), workspace.issues) if trial.failures else []


def fold(results: Sequence[Result], workspace: Workspace) -> list[Row]:
    releases = [stack.id for stack in workspace.stacks if stack.axis == "tensorflow"]

    def likeness(numbered: tuple[int, Result]) -> object:
        at, result = numbered
        # A range must not claim a release that did not run, so a skipped one ends it.
        run = releases.index(result.request.id) - at if result.request.id in releases else (at,)
        trial = result.trial
        failures = [(test, gist(outcome)) for test, outcome in trial.failures.items()]
        return run, gist(trial.outcome), failures, trial.place, generalized(trial.last_words)

    groups = ([r for _, r in group] for _, group in groupby(enumerate(results), likeness))
    return [Row(group, known_in(group[-1].trial, workspace)) for group in groups]


def as_text(rows: Sequence[Row], workspace: Workspace) -> str:
    cells = [["TensorFlow", "Keras", "Python", "Outcome"]]
    for row in rows:
        headline, *details = row.outcome
        details += filter(None, dict.fromkeys(map(wording.remedy, row.trial.failures.values())))
        details += [f"known: {slug} ({workspace.issue(slug).title})" for slug in row.known]
        cells += [[*row.versions, headline], *(["", "", "", f"  {line}"] for line in details)]
    parts = [
        columns(cells),
        *overruled_note(result for row in rows for result in row.results),
    ]
    if any(row.known for row in rows):
        parts.append("`tfrepro show SLUG` gives the cause and the fix of a known issue.")
    if logs := [result.trial.log for row in rows for result in row.results if result.trial.log]:
        parts.append("\n  ".join(["Logs:", *logs]))
    return "\n\n".join(parts)


def as_markdown(rows: Sequence[Row], job: Job, workspace: Workspace) -> str:
    """For a bug report, so it names no log on this machine."""
    cells = []
    for row in rows:
        issues = map(workspace.issue, row.known)
        known = [f"[{i.slug}](<{i.sources[0]}>)" if i.sources else i.slug for i in issues]
        cells.append([*row.versions, markdown_cell(row.outcome), ", ".join(known)])
    extras = ", ".join(markdown_code(str(each)) for each in job.extras.demanded)
    command = markdown_code(str(job.command))
    return "\n\n".join(
        [
            f"{command} on Linux x86-64{f', with {extras}' if extras else ''}, run by tfrepro:",
            markdown_table(["TensorFlow", "Keras", "Python", "Outcome", "Known as"], cells),
            *overruled_note(result for row in rows for result in row.results),
        ]
    )


def overruled_note(results: Iterable[Result]) -> list[str]:
    names = sorted({name for result in results for name in result.overruled})
    note = "Where the requirements and a stack disagree, the stack's version ran: "
    return [f"{note}{', '.join(names)}."] if names else []
