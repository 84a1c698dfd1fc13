"""A whole comparison: the recording, the replay, and if they differ the old stack's own replay."""

from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Literal

from tfrepro.compare.before import Before
from tfrepro.compare.causes import causes
from tfrepro.compare.differences import Difference
from tfrepro.compare.gaps import Gaps, measure, without_noise
from tfrepro.compare.pairs import Pairs
from tfrepro.compare.recording import Lines, Stop
from tfrepro.compare.runs import Run, Script
from tfrepro.environments import store
from tfrepro.errors import CouldNotTest, Exit
from tfrepro.prose import counted
from tfrepro.stacks.stack import Stack
from tfrepro.storage import fingerprint
from tfrepro.trials.logs import log_folder
from tfrepro.trials.results import Progress
from tfrepro.trials.trial import Trial
from tfrepro.trials.wording import remedy, summary


class TrainsNothing(CouldNotTest):
    pass


@dataclass(frozen=True)
class Answer:
    differences: list[Difference]
    unchecked: list[str]
    notes: list[str]
    steps: int
    layers: int
    gaps: Gaps
    stopped_at: Lines | None
    """None if the script ended by itself."""
    trial: Trial
    """How the replay ended."""
    logs: list[str]

    @property
    def verdict(self) -> Literal["same", "different", "unknown"]:
        return "different" if self.differences else "unknown" if self.unchecked else "same"

    @property
    def status(self) -> Exit:
        return {"same": Exit.OK, "different": Exit.FINDINGS}.get(self.verdict, Exit.COULD_NOT_TEST)


class Baseline:
    """The old stack's recording, with which any number of stacks can be compared."""

    def __init__(
        self, script: Script, stack: Stack, before: Before | None, progress: Progress
    ) -> None:
        self._script, self._before, self._progress = script, before, progress
        self._stack, self._kept = stack, ExitStack()
        self._logs, self._runs = log_folder(), 0
        self._again: Run | None = None
        self._kinds: set[str] = set()
        """Those of which `_again` shows the noise."""

    def __enter__(self) -> "Baseline":
        with ExitStack() as kept:
            self._old = old = kept.enter_context(self._run("recording", self._stack, self._before))
            if old.trial.outcome.status != "passed" and not old.recording.rounds:
                raise CouldNotTest(f"{_failure(old)}\nLog: {old.trial.log}")
            if not old.recording.rounds:
                raise TrainsNothing(
                    f"{self._script.job.command} trains nothing on {self._stack.id}: it ended "
                    "without a step of fit, train_on_batch or a GradientTape"
                )
            self._kept = kept.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._kept.close()

    @property
    def fingerprint(self) -> str:
        return fingerprint(self._stack.lock.fingerprint, str(self._script.steps))

    def compare(self, stack: Stack) -> Answer:
        old = self._old
        with self._run("replaying", stack, replay=old) as new:
            pairs, gaps = Pairs(old.recording, new.recording), measure(old.recording, new.recording)
            if causes(pairs, gaps) and gaps.wide:
                gaps = without_noise(gaps, old.recording, self._repeated(gaps).recording)
            unchecked = [_failure(r) for r in (old, new) if r.trial.outcome.status != "passed"]
            steps = [run.recording.steps for run in (old, new)]
            if new.trial.outcome.status == "passed" and len(pairs.rounds) < len(
                old.recording.rounds
            ):
                taken = f"{counted(steps[0], 'step')} on the old stack, and {steps[1]} on the new"
                unchecked.append(f"The script takes {taken}.")
            return Answer(
                differences=causes(pairs, gaps) if pairs.rounds else [],
                unchecked=unchecked + (pairs.unchecked(gaps) if pairs.rounds else []),
                notes=pairs.notes(),
                steps=min(steps),
                layers=len(
                    {key.owner for key in old.recording.calls if key in new.recording.calls}
                ),
                gaps=gaps,
                stopped_at=next((stop.place for stop in new.recording.all(Stop)), None),
                trial=new.trial,
                logs=[run.trial.log for run in (old, new)],
            )

    def _repeated(self, gaps: Gaps) -> Run:
        kinds = {key.kind for key in gaps.wide}
        if not (self._again and kinds <= self._kinds):
            self._kinds |= kinds
            doing = "measuring the noise"
            run = self._run(doing, self._stack, self._before, self._old, self._kinds)
            self._again = self._kept.enter_context(run)
        if len(self._again.recording.rounds) < len(self._old.recording.rounds):
            raise CouldNotTest(
                f"a second run on {self._stack.id} did not get as far as the first: "
                f"{summary(self._again.trial)}\nLog: {self._again.trial.log}"
            )
        return self._again

    @contextmanager
    def _run(
        self,
        doing: str,
        stack: Stack,
        before: Before | None = None,
        replay: Run | None = None,
        noise_in: Collection[str] = (),
    ) -> Iterator[Run]:
        building = "" if stack.interpreter or store.is_built(stack.lock) else " (building it first)"
        self._progress(f"{doing} on {stack}{building}")
        self._runs += 1
        log = self._logs / f"{self._runs}-{stack.id}.log"
        with self._script.run(stack, log, before=before, replay=replay, noise_in=noise_in) as run:
            yield run


def _failure(run: Run) -> str:
    advice = remedy(run.trial.outcome)
    return f"The script fails on {run.stack.id}: {summary(run.trial)}" + f" ({advice})" * bool(
        advice
    )
