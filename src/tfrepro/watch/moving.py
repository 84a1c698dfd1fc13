"""Trying stacks that are resolved as the index stands today, and so are never recorded."""

from collections.abc import Callable
from dataclasses import replace

from tfrepro.environments import interpreters, store
from tfrepro.errors import CouldNotTest, Exit, TfreproError, overall
from tfrepro.locking import index
from tfrepro.locking.requests import as_of_today
from tfrepro.locking.resolve import Attempt, resolve
from tfrepro.locking.smoke import SmokeFailed, smoke_test
from tfrepro.matrix.session import Session
from tfrepro.record.messages import tidy
from tfrepro.stacks.stack import Request, Stack
from tfrepro.trials.failures import known_slugs
from tfrepro.watch.comparison import compare, newest_release
from tfrepro.watch.releases import python_for
from tfrepro.watch.sweeping import sweep_against
from tfrepro.workspace import Workspace


def unpinned(newest: Stack) -> Stack:
    """What `pip install tensorflow` gives today."""
    request = Request(tensorflow=newest.request.tensorflow, python=newest.request.python)
    return Stack(request, resolve(newest.lock.python, [as_of_today(request)]))


def nightly() -> Stack:
    versions = index.releases("tf-nightly")
    if not versions:
        raise CouldNotTest("the index has no tf-nightly")
    version = str(versions[-1])
    python = python_for("tf-nightly", version)
    lock = resolve(interpreters.full_version(python), [Attempt([f"tf-nightly=={version}"])])
    return Stack(Request(tensorflow=version, python=python), lock)


def moved_packages(stack: Stack, baseline: Stack) -> list[str]:
    before = baseline.lock.pins
    return [
        f"{name} {before[name].version} -> {pin.version}"
        for name, pin in sorted(stack.lock.pins.items())
        if name in before and before[name].version != pin.version
    ]


def try_moving(workspace: Workspace, title: str, resolve: Callable[[], Stack]) -> Exit:
    baseline = newest_release(workspace)
    print(f"{title} (not recorded)")
    try:
        stack = resolve()
    except TfreproError as error:
        print(f"  could not be resolved: {error}")
        return Exit.COULD_NOT_TEST
    moved = ", ".join(moved_packages(stack, baseline)) or "nothing"
    print(
        f"  TensorFlow {stack.request.tensorflow}; moved since the lock of {baseline.id}: {moved}"
    )
    try:
        tested = replace(stack, lock=smoke_test(stack))
        session = Session(workspace, workspace.issues, [tested])
        session.measure()
        return overall([compare(session, baseline), sweep_against(workspace, baseline, tested)])
    except SmokeFailed as failure:
        print(f"  BROKEN: it fails the smoke test with {tidy(failure.outcome)}")
        for slug in known_slugs([failure.outcome], workspace.issues):
            print(f"  known as {slug}: {workspace.issue(slug).title}")
        return Exit.FINDINGS
    except CouldNotTest as error:
        print(f"  {error}")
        return Exit.COULD_NOT_TEST
    finally:
        # Tomorrow's will differ.
        shared = stack.lock.tensorflow == baseline.lock.tensorflow
        own = [store.slot_of(stack.lock)] if shared else store.family_slots(stack.lock)
        for slot in set(own) - {store.slot_of(baseline.lock)}:
            store.remove(slot)
