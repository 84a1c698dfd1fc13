"""A job that fails wherever a script's training shows one difference from the good end's."""

from dataclasses import dataclass
from pathlib import Path

import msgspec

from tfrepro.compare.comparing import Answer, Baseline
from tfrepro.compare.differences import Difference
from tfrepro.compare.output import subject
from tfrepro.errors import BadInput, CouldNotTest
from tfrepro.running.outcome import Outcome
from tfrepro.stacks.stack import Stack
from tfrepro.storage import fingerprint
from tfrepro.trials.tracing import Tracer
from tfrepro.trials.trial import Job, Trial


@dataclass(frozen=True)
class DifferenceJob(Job):
    baseline: Baseline
    at_bad: Answer
    followed: Difference

    @property
    def fingerprint(self) -> str:
        return fingerprint(super().fingerprint, self.baseline.fingerprint, self.followed.identity)

    def run(self, stack: Stack, log: Path, tracer: Tracer | None = None) -> Trial:
        """Any other difference is good, since it has a release of its own."""
        try:
            answer = self.baseline.compare(stack)
        except CouldNotTest as error:
            return Trial.not_run(error)
        if any(self.followed.identity in each.identities for each in answer.differences):
            failure = f"{subject(self.followed)}: its {self.followed.what} differs"
            outcome = Outcome("raised", "Difference", failure)
            return msgspec.structs.replace(answer.trial, outcome=outcome, place="")
        if answer.trial.failures or len(answer.unchecked) <= len(self.at_bad.unchecked):
            return answer.trial
        return Trial.not_run(" ".join(answer.unchecked))


def chosen(answer: Answer, name: str) -> Difference:
    """The first, or the one with this name."""
    for difference in answer.differences:
        if name in ("", difference.name, *difference.also):
            return difference
    names = ", ".join(dict.fromkeys(each.name for each in answer.differences))
    raise BadInput(f"--compare {name}: nothing of that name differs; these do: {names}")
