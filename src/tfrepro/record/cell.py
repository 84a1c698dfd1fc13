"""A cell, and the judge that gives it its verdict. Nothing here does I/O."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import Literal

import msgspec

from tfrepro.catalogue.symptom import Symptom
from tfrepro.running.outcome import Outcome

Verdict = Literal[
    "affected", "unaffected", "fix-fails", "unexpected", "flaky", "not-applicable", "not-run"
]
FAULTS: tuple[Verdict, ...] = ("unexpected", "fix-fails")


class Cell(msgspec.Struct, frozen=True, omit_defaults=True):
    verdict: Verdict
    symptom: str = ""
    """The name of the symptom that the repro showed."""
    outcomes: dict[str, Outcome] = {}
    """By script. The fix and the advice run only where the repro shows a symptom."""
    runs: dict[str, int] = {}
    """For a flaky cell, how many fresh runs gave each `label`."""
    reason: str = ""
    """Why the cell was not run."""
    scripts: str = ""
    """The fingerprint of the issue that was run."""
    lock: str = ""
    """The fingerprint of the locks that it ran on."""
    ran: dict[str, str] = {}
    """By script, the fingerprint of what it does and where. It outlives edits to all the rest."""

    @property
    def measured(self) -> bool:
        return self.verdict not in ("not-applicable", "not-run")

    @property
    def label(self) -> str:
        return f"{self.verdict} ({self.symptom})" if self.symptom else self.verdict

    def outcome(self, script: str) -> Outcome:
        why = self.reason or ("the repro showed no symptom" if self.measured else self.verdict)
        return self.outcomes.get(script) or Outcome("not-run", message=why)

    def agrees_with(self, other: "Cell") -> bool:
        """Whether two runs found the same. Messages may differ: they hold rounding and order."""
        if "flaky" in (self.verdict, other.verdict):
            return not {self.label, *self.runs}.isdisjoint({other.label, *other.runs})
        return (self.label, self._statuses()) == (other.label, other._statuses())

    def same_inputs(self, other: "Cell") -> bool:
        return (self.scripts, self.lock) == (other.scripts, other.lock)

    def repeats(self, recorded: "Cell | None") -> bool:
        """Whether the record already holds this result, for these very scripts and locks."""
        return recorded is not None and self.same_inputs(recorded) and self.agrees_with(recorded)

    def _statuses(self) -> dict[str, bool]:
        return {name: outcome.status == "passed" for name, outcome in self.outcomes.items()}


def shown_symptom(symptoms: Sequence[Symptom], repro: Outcome) -> Symptom | None:
    return next((symptom for symptom in symptoms if symptom.matches(repro)), None)


def judge(symptoms: Sequence[Symptom], outcomes: Mapping[str, Outcome]) -> Cell:
    repro, fixed = outcomes.get("repro"), outcomes.get("fixed")
    if repro and repro.status == "passed":
        return Cell("unaffected", outcomes=dict(outcomes))
    symptom = shown_symptom(symptoms, repro) if repro else None
    if symptom is None:
        return Cell("unexpected", outcomes=dict(outcomes))
    cured = fixed is not None and fixed.status == "passed"
    return Cell("affected" if cured else "fix-fails", symptom.name, dict(outcomes))


def judge_again(symptoms: Sequence[Symptom], cell: Cell, current: Collection[str]) -> Cell | None:
    """A cell from the outcomes of the scripts that are still `current`. None if one is missing."""
    outcomes = {name: outcome for name, outcome in cell.outcomes.items() if name in current}
    if "repro" not in outcomes:
        return None
    if not shown_symptom(symptoms, outcomes["repro"]):
        outcomes = {"repro": outcomes["repro"]}
    elif "fixed" not in outcomes:
        return None
    again = judge(symptoms, outcomes)
    if cell.verdict != "flaky":
        return again
    same = again.symptom == cell.symptom  # only one of its runs was kept
    return msgspec.structs.replace(again, verdict="flaky", runs=cell.runs) if same else None


def settle(runs: Sequence[Cell]) -> Cell:
    """One cell for several fresh runs. It keeps the outcomes of the run in which most failed."""
    worst = min(runs, key=lambda run: (not run.symptom, sum(run._statuses().values())))
    counts = Counter(run.label for run in runs)
    if len(counts) == 1:
        return worst
    return msgspec.structs.replace(worst, verdict="flaky", runs=dict(counts))
