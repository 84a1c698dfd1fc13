"""Running a job on stacks as they were named: locking, adding packages, and keeping the logs."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from tfrepro.environments import store
from tfrepro.errors import CouldNotTest
from tfrepro.locking.pinned import request_of, stack_to_try
from tfrepro.stacks.files.installed import site_packages
from tfrepro.stacks.reading import Reading
from tfrepro.stacks.stack import Request, Stack, Versions
from tfrepro.trials.logs import log_folder
from tfrepro.trials.tracing import Tracer
from tfrepro.trials.trial import Job, Trial

Progress = Callable[[str], None]


@dataclass(frozen=True)
class Result:
    request: Request
    versions: Versions
    trial: Trial
    overruled: list[str] = field(default_factory=list)
    """Packages of the requirements file that ran in the stack's version instead."""
    stack: Stack | None = None
    """With the extras. None if it could not be locked."""

    @property
    def pins(self) -> dict[str, str]:
        return (
            {name: pin.version for name, pin in self.stack.lock.pins.items()} if self.stack else {}
        )

    @property
    def packages_folder(self) -> Path | None:
        folders = site_packages(store.slot_of(self.stack.lock)) if self.stack else []
        return folders[0].resolve() if folders else None


def run_on(
    job: Job,
    readings: Iterable[Reading],
    stacks: Sequence[Stack],
    progress: Progress,
    tracer: Tracer | None = None,
    between: Callable[[Stack | None], None] | None = None,
) -> list[Result]:
    """The tracer watches the run on the first stack. `between` is told of each later one first."""
    # All are locked first, so that a mistyped version is refused before an hour's training.
    prepared = [_prepare(job, reading, stacks, progress) for reading in readings]
    folder = log_folder()
    results: list[Result] = []
    for stack in prepared:
        if results and between:
            between(None if isinstance(stack, Result) else stack)
        if isinstance(stack, Result):
            results.append(stack)
            continue
        progress(
            f"running on {stack}{'' if store.is_built(stack.lock) else ' (building it first)'}"
        )
        log = folder / f"{stack.id}.log"
        log = log.with_suffix(f".{len(results)}.log") if log.exists() else log
        trial = job.run(stack, log, None if results else tracer)
        results.append(
            Result(stack.request, stack.versions, trial, job.extras.overruled(stack), stack)
        )
    return results


def _prepare(
    job: Job, reading: Reading, stacks: Sequence[Stack], progress: Progress
) -> Stack | Result:
    if isinstance(reading.stack, Request):
        progress(f"locking {reading}")
    try:
        return job.extras.add_to(stack_to_try(reading, stacks))
    except CouldNotTest as error:
        return Result(request_of(reading.stack), reading.versions, Trial.not_run(error))
