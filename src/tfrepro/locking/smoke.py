"""A lock is accepted only once it has imported, trained a step, saved and loaded."""

from dataclasses import replace

from tfrepro.environments import store
from tfrepro.environments.installers import PIP_ONLY_PYTHONS, pip
from tfrepro.errors import CouldNotTest
from tfrepro.running.outcome import Limits, Outcome
from tfrepro.running.runner import Runner
from tfrepro.running.server import guest_script
from tfrepro.stacks.lock import Lock
from tfrepro.stacks.stack import Stack


class SmokeFailed(CouldNotTest):
    def __init__(self, lock: Lock, outcome: Outcome) -> None:
        super().__init__(f"the smoke test failed as of {lock.as_of or 'today'}: {outcome}")
        self.outcome = outcome


def smoke_test(stack: Stack) -> Lock:
    """The stack's lock, completed with what the test measured."""
    lock = stack.lock
    stack = stack.on_cpu()  # a GPU stack's cells prove the GPU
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
