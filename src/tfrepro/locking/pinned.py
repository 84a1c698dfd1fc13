"""A lock for the stack that a user names, with every pin of theirs.

Their pins are not smoke-tested: that TensorFlow does not even import may be their very bug.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta

import msgspec

from tfrepro.errors import BadInput, CouldNotTest
from tfrepro.locking.origins import refuse_namesakes, require_configured
from tfrepro.locking.remembered import remembered, stack_for
from tfrepro.secrets import masked
from tfrepro.stacks.lock import Lock
from tfrepro.stacks.reading import Reading
from tfrepro.stacks.spec import from_versions
from tfrepro.stacks.stack import Request, Stack

NOT_FOR_EVERY_STACK = (
    *("nvidia-", "tensorflow-metal"),
    *("pywin32", "pypiwin32", "pywinpty", "wincertstore", "appnope"),
)
"""How the names begin that `pip freeze` lists, with no marker, for one device or system."""


def request_of(wanted: Stack | Request) -> Request:
    return wanted.request if isinstance(wanted, Stack) else wanted


def stack_to_try(reading: Reading, stacks: Sequence[Stack]) -> Stack:
    """The release's own stack, with the user's pins over it."""
    request, base = request_of(reading.stack), reading.stack
    if isinstance(base, Request):
        bare = {"tensorflow": request.tensorflow, "python": request.python}
        bare |= {"tf-keras": request.tf_keras} if request.tf_keras else {}
        base = from_versions(bare, request.device, stacks)
    own = stack_for(base, stacks)
    pins = {
        name: version
        for name, version in reading.pins.items()
        if name in own.lock.pins or not name.startswith(NOT_FOR_EVERY_STACK)
        if name != "tensorflow"
    }
    changed = {
        name: version
        for name, version in pins.items()
        if name not in own.lock.pins or own.lock.pins[name].version != version
    }
    if not changed:
        return own
    require_configured(reading.indexes)
    request = Request(
        tensorflow=request.tensorflow,
        python=request.python,
        keras=changed.pop("keras", own.request.keras),
        tf_keras=request.tf_keras,
        pins=tuple(sorted({*own.request.pins, *_spelled(changed)})),
        overrides=request.overrides,
        device=request.device,
    )
    key = own.lock.fingerprint + repr(sorted(pins.items()))
    key += "".join(masked(index.url) for index in reading.indexes)
    lock = remembered("tried", key, lambda: _over(own, request, pins))
    refuse_namesakes(reading.elsewhere, lock.pins.keys() - own.lock.pins - pins.keys())
    return Stack(request, lock)


def _over(own: Stack, request: Request, pins: Mapping[str, str]) -> Lock:
    from tfrepro.locking.requests import release_date  # slow to import; a rerun does without
    from tfrepro.locking.resolve import Attempt, resolve, without_namesakes

    base, theirs = own.lock, _spelled(pins)
    requirements = [f"{base.tensorflow.name}=={base.tensorflow.version}", *theirs]
    release = [f"tensorflow=={base.tensorflow.version}"]
    rest = _spelled({name: pin.version for name, pin in base.pins.items() if name not in pins})

    def attempts() -> Iterator[Attempt]:
        yield (as_locked := Attempt(requirements, None, [*release, *rest], request.overrides))
        # Their pins may need other versions of the rest: those of the pins' day, or the nearest.
        with suppress(BadInput):  # a release is missing, as uv has just said
            day = release_date(msgspec.structs.replace(request, pins=tuple(theirs)))
            loose = replace(as_locked, constraints=release)
            yield (
                replace(loose, as_of=day + timedelta(1))
                if day
                else replace(loose, preferences=rest)
            )
        # pip lets an environment contradict itself.
        yield replace(as_locked, overrides=[*request.overrides, *theirs])

    try:
        found = resolve(base.python, attempts(), lambda lock: without_namesakes(lock, base))
    except CouldNotTest as problem:
        raise CouldNotTest(f"could not lock {request.id}: {problem}") from None
    lock = base.with_pins(found.pins.values())
    return replace(lock, keras=keras_of(request, lock))


def keras_of(request: Request, lock: Lock) -> str:
    """The version to show for a lock that has not been through the smoke test."""
    pin = lock.pins.get("tf-keras" if request.tf_keras else "keras")
    return pin.version if pin else lock.keras


def _spelled(pins: Mapping[str, str]) -> list[str]:
    return [f"{name}=={version}" for name, version in pins.items()]
