"""Asks a stack whether it shows the failure of the bad end. Every run is kept, to resume from."""

import re
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from tfrepro.bisection.search import Answer
from tfrepro.environments import store
from tfrepro.errors import CouldNotTest
from tfrepro.record.messages import generalized
from tfrepro.running.outcome import Outcome
from tfrepro.stacks.stack import Stack
from tfrepro.storage import cache, fingerprint, write_atomically
from tfrepro.trials.failures import same_failure
from tfrepro.trials.logs import log_folder
from tfrepro.trials.results import Progress
from tfrepro.trials.trial import Job, Trial
from tfrepro.trials.wording import summary
from tfrepro.workspace import Workspace

_CONFIRMING_RUNS = 3


class OutOfTime(Exception):
    pass


@dataclass(frozen=True)
class Step:
    what: str
    answer: Answer
    trial: Trial


@dataclass
class Oracle:
    job: Job
    workspace: Workspace
    progress: Progress
    repeat: int = 1
    match: re.Pattern[str] | None = None
    """What the log of a bad run holds, in place of comparing failures."""
    deadline: float = float("inf")
    """By `time.monotonic`. No run starts after it."""
    fresh: bool = False
    steps: list[Step] = field(default_factory=list, init=False)
    runs: int = field(default=0, init=False)
    """Not counting those that were remembered."""
    out_of_time: bool = field(default=False, init=False)

    def __post_init__(self) -> None:
        self._journal = cache("bisect", self.job.fingerprint)
        self._logs = log_folder()
        self._followed: Trial | None = None
        self._ran: set[Path] = set()
        self._built: list[Stack] = []
        self._latest: dict[Answer, tuple[str, Callable[[], Stack], bool]] = {}

    def follow(self, what: str, stack: Stack) -> Step:
        """Run the bad end. From now on, its failure is what "bad" means."""
        step = self.step(what, lambda: stack)
        self._followed = step.trial if step.trial.failures else None
        return step

    def ask(self, what: str, make: Callable[[], Stack], throwaway: bool = False) -> Answer:
        """Once time is up everything is unknown, so that a search ends with what it has."""
        try:
            return "unknown" if self.out_of_time else self.step(what, make, throwaway).answer
        except OutOfTime:
            return "unknown"

    def step(self, what: str, make: Callable[[], Stack], throwaway: bool = False) -> Step:
        """Bad if any of the runs shows the failure, and good only if all pass."""
        began = self.runs
        other: Trial | None = None
        for trial in self._trials(make, throwaway, range(self.repeat)):
            if self._is_followed(trial):
                step = Step(what, "bad", trial)
                break
            if trial.outcome.status != "passed":
                other = trial
        else:
            step = Step(what, "unknown", other) if other else Step(what, "good", trial)
        self.steps.append(step)
        self._latest[step.answer] = what, make, throwaway
        why = "" if step.answer == "good" else f": {summary(step.trial)}"
        remembered = " (remembered)" if self.runs == began and step.trial.log else ""
        self.progress(f"{step.answer:7}  {what}{remembered}{why}")
        return step

    def wavering(self) -> str:
        """Runs the last good and the last bad step again. Names one that then goes otherwise.

        With `repeat` a failure is known to come and go, so only the good one is in doubt.
        """
        again = range(self.repeat, self.repeat + max(self.repeat, _CONFIRMING_RUNS))
        sides: tuple[Answer, ...] = ("bad", "good") if self.repeat == 1 else ("good",)
        for answer in sides:
            what, make, throwaway = self._latest[answer]
            for trial in self._trials(make, throwaway, again):
                if trial.outcome.status == "not-run":
                    raise CouldNotTest(f"could not run {what} again: {trial.outcome.message}")
                passed = trial.outcome.status == "passed"
                if not (passed if answer == "good" else self._is_followed(trial)):
                    return f"{what} was {answer}, and then gave: {summary(trial)}"
            self.progress(f"{answer:7}  {what}, {len(again)} more times")
        return ""

    def close(self) -> None:
        """Delete the mixed environments: nobody will want them again."""
        for stack in self._built:
            store.remove(store.slot_of(stack.lock))

    def _trials(
        self, make: Callable[[], Stack], throwaway: bool, attempts: range
    ) -> Iterator[Trial]:
        try:
            stack = make()
        except CouldNotTest as error:
            yield Trial.not_run(error)
            return
        for attempt in attempts:
            key = fingerprint(stack.lock.fingerprint, repr(stack.variables), str(attempt))
            entry = self._journal / f"{key}.json"
            trial = self._remembered(entry)
            if trial is None:
                if time.monotonic() > self.deadline:
                    self.out_of_time = True
                    raise OutOfTime
                if throwaway and not store.is_built(stack.lock):
                    self._built.append(stack)
                trial = self.job.run(stack, self._logs / f"{self.runs + 1}-{stack.id}.log")
                self.runs += 1
                if trial.outcome.status != "not-run":  # the network or the disk may recover
                    write_atomically(entry, msgspec.json.encode(trial))
                    self._ran.add(entry)
            yield trial
            if trial.outcome.status == "not-run":
                return

    def _remembered(self, entry: Path) -> Trial | None:
        if not self.fresh or entry in self._ran:
            with suppress(FileNotFoundError, msgspec.DecodeError):
                trial = msgspec.json.decode(entry.read_bytes(), type=Trial)
                return trial if Path(trial.log).exists() else None
        return None

    def _is_followed(self, trial: Trial) -> bool:
        if not trial.failures:
            return False
        if self.match:
            text = Path(trial.log).read_text(errors="replace")
            return bool(self.match.search(text) or self.match.search(str(trial.outcome)))
        return self._followed is None or self._is_same(self._followed, trial)

    def _is_same(self, followed: Trial, trial: Trial) -> bool:
        test, failure = next(iter(followed.failures.items()))
        found: Outcome | None = trial.failures.get(test)
        # Two assertions on different lines often have the same words, or none.
        if found is None or (failure.type == "AssertionError" and followed.place != trial.place):
            return False
        words = [generalized(each.last_words) for each in (followed, trial)]
        if all(words) and words[0] != words[1]:
            return False
        return same_failure(failure, found, self.workspace.issues)
