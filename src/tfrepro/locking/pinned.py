"""A lock for the stack that a user names, with every package of theirs.

Their pins are not smoke-tested: that TensorFlow does not even import may be their very bug.
"""

import sys
from collections.abc import Callable, Sequence
from dataclasses import replace

from tfrepro.locking.origins import refuse_namesakes, require_configured
from tfrepro.locking.remembered import release_for, remembered
from tfrepro.locking.wanted import request_of as request_of
from tfrepro.locking.wanted import wanted_by
from tfrepro.secrets import masked
from tfrepro.stacks.lock import Lock
from tfrepro.stacks.reading import Reading
from tfrepro.stacks.stack import Request, Stack


def _tell(remark: str) -> None:
    print(f"note: {remark}", file=sys.stderr)


def stack_to_try(
    reading: Reading, stacks: Sequence[Stack], tell: Callable[[str], None] = _tell
) -> Stack:
    """The release's own stack, with the user's packages over it. `tell` gets the lock's remarks."""
    wants = wanted_by(reading)
    if isinstance(reading.stack, Stack) or not (reading.pythons and wants.packages):
        own = release_for(reading, stacks)
        if all(each.is_met_by(own.lock) for each in wants.for_linux(own.lock.pins)):
            for remark in wants.remarks(own.lock):
                tell(remark)
            return own
    require_configured(reading.indexes)

    def make() -> Lock:
        from tfrepro.locking.baseline import lock_baseline  # slow to import; a rerun does without

        return lock_baseline(reading, stacks)

    stack = with_lock(reading, remembered("tried", _key(reading, stacks), make), stacks)
    for remark in stack.lock.remarks:
        tell(remark)
    return stack


def with_lock(reading: Reading, lock: Lock, stacks: Sequence[Stack]) -> Stack:
    """The stack that a reading is, once its packages have that lock."""
    reading = reading.on_python(lock.python_minor)
    own, packages = release_for(reading, stacks), wanted_by(reading).packages
    pinned = {each.name for each in packages if each.version}
    added = lock.pins.keys() - own.lock.pins - pinned
    refuse_namesakes(reading.elsewhere, added)
    lines = {each.name: str(each) for each in packages}
    unpinned = {name: lines.get(name, name) for name in sorted(added)}
    changed = {
        name: pin.version
        for name, pin in lock.pins.items()
        if name in pinned and (name not in own.lock.pins or own.lock.pins[name] != pin)
    }
    if not changed:
        return replace(
            own, lock=replace(lock, keras=keras_of(own.request, lock)), unpinned=unpinned
        )
    request = request_of(reading.stack)
    request = Request(
        tensorflow=request.tensorflow,
        python=request.python,
        keras=changed.pop("keras", own.request.keras),
        tf_keras=request.tf_keras,
        pins=tuple(sorted({*own.request.pins, *(f"{n}=={v}" for n, v in changed.items())})),
        overrides=request.overrides,
        device=request.device,
    )
    return Stack(request, replace(lock, keras=keras_of(request, lock)), unpinned=unpinned)


def keras_of(request: Request, lock: Lock) -> str:
    """The version to show for a lock that has not been through the smoke test."""
    pin = lock.pins.get("tf-keras" if request.tf_keras else "keras")
    return pin.version if pin else lock.keras


def _key(reading: Reading, stacks: Sequence[Stack]) -> str:
    """All that the lock depends on. The Python is not yet chosen, so each line counts."""
    request = request_of(reading.stack)
    lines = [
        (d.package, d.versions, d.marker, d.extras, d.optional, d.on_index, d.constraint)
        for demands in reading.demands.values()
        for d in demands
    ]
    bases = [s.lock.fingerprint for s in stacks if s.request.tensorflow == request.tensorflow]
    indexes = [masked(index.url) for index in reading.indexes]
    return repr((request, sorted(reading.pins.items()), lines, reading.pythons, bases, indexes))
