"""A lock is accepted only once it has imported, trained a step, saved and loaded."""

from dataclasses import replace
from datetime import date, timedelta

import msgspec

from tfrepro.environments import store
from tfrepro.environments.installers import PIP_ONLY_PYTHONS, pip
from tfrepro.errors import CouldNotTest
from tfrepro.locking.resolve import release_date, resolve_request
from tfrepro.running.outcome import Limits, Outcome
from tfrepro.running.runner import Runner
from tfrepro.running.server import guest_script
from tfrepro.stacks.lock import Lock
from tfrepro.stacks.stack import Request, Stack

_DAYS_AFTER_RELEASE = (14, 1)
"""Two weeks let a release's companions appear. If one of them breaks it, the next day is tried."""


class SmokeFailed(CouldNotTest):
    def __init__(self, lock: Lock, outcome: Outcome) -> None:
        super().__init__(f"the smoke test failed as of {lock.as_of or 'today'}: {outcome}")
        self.outcome = outcome


def lock_request(request: Request) -> Lock:
    released = release_date(request)
    problems: dict[str, None] = {}
    for days in _DAYS_AFTER_RELEASE:
        as_of = min(released + timedelta(days), date.today())
        lock = None
        try:
            lock = resolve_request(request, as_of)
            return smoke_test(Stack(request, lock))
        except CouldNotTest as problem:
            problems[str(problem)] = None
            if lock:
                store.remove(store.slot_of(lock))
    raise CouldNotTest(f"could not lock {request.id}: {'; then '.join(problems)}")


def smoke_test(stack: Stack) -> Lock:
    """The stack's lock, completed with what the test measured."""
    lock = stack.lock
    # On the CPU even for a GPU stack, so that any machine can lock it. Its cells prove the GPU.
    stack = replace(stack, request=msgspec.structs.replace(stack.request, device="cpu"))
    with store.use(lock) as prefix, Runner() as runner:
        if lock.python_minor in PIP_ONLY_PYTHONS:
            pip(prefix / "bin" / "python", "check")  # it was resolved for another Python
        run = runner.run_script(
            stack, guest_script("smoke.py"), [stack.flavour], limits=Limits(seconds=300), fresh=True
        )
        if run.outcome.status != "passed":
            raise SmokeFailed(lock, run.outcome)
        keras = run.output.rpartition("keras-version ")[2].split()[0]
        return replace(lock, keras=keras, megabytes=store.megabytes(prefix))
