"""Locking a request: as the index stood soon after its releases, and smoke-tested."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, timedelta

from packaging.version import Version

from tfrepro.environments import interpreters, store
from tfrepro.errors import BadInput, CouldNotTest
from tfrepro.locking import index
from tfrepro.locking.resolve import Attempt, resolve
from tfrepro.locking.smoke import smoke_test
from tfrepro.stacks.lock import Lock, Pin
from tfrepro.stacks.reading import nearest_release
from tfrepro.stacks.releases import minor, minor_name
from tfrepro.stacks.stack import Request, Stack

_DAYS_AFTER_RELEASE = (14, 1)
"""Two weeks let a release's companions appear. If one of them breaks it, the next day is tried."""


def lock_request(request: Request, matrix: Sequence[Stack]) -> Lock:
    def tested(lock: Lock) -> Lock:
        try:
            return smoke_test(Stack(request, lock))
        except CouldNotTest:
            store.remove(store.slot_of(lock))
            raise

    attempts = list(_attempts(request, matrix))
    try:
        return resolve(interpreters.full_version(request.python), attempts, tested)
    except CouldNotTest as problem:
        raise CouldNotTest(f"could not lock {request.id}: {problem}") from None


def as_of_today(request: Request) -> Attempt:
    requirements = [f"{name}=={version}" for name, version in _named_releases(request).items()]
    if request.device == "gpu":
        requirements.append("tensorflow[and-cuda]")
    # Early releases bring neither h5py, which saving needs, nor a Keras.
    requirements.append("h5py")
    if minor(request.tensorflow) <= (1, 3):
        requirements.append("keras")
    if minor(request.python) == (2, 7):
        requirements += ["mock", "funcsigs"]
    return Attempt(requirements, None, [f"tensorflow=={request.tensorflow}"], request.overrides)


def release_date(request: Request) -> date | None:
    """The day on which the last of the request's named releases became installable.

    None if the index gives no upload times (PEP 700), as Nexus, Artifactory and Azure may not.
    """
    python = minor_name(request.python)
    days = []
    for name, version in _named_releases(request).items():
        files = index.files_of(name, version, python)
        if not files:
            raise BadInput(_why_missing(name, version, python))
        days.append(min((file.uploaded for file in files if file.uploaded), default=None))
    return max(filter(None, days)) if all(days) else None


def _attempts(request: Request, matrix: Sequence[Stack]) -> Iterator[Attempt]:
    today = as_of_today(request)
    if released := release_date(request):
        for days in _DAYS_AFTER_RELEASE:
            yield replace(today, as_of=min(released + timedelta(days), date.today()))
    else:
        pins = nearest_release(request.tensorflow, matrix).lock.pins.values() if matrix else ()
        yield replace(today, preferences=[f"{pin.name}=={pin.version}" for pin in pins])


def _named_releases(request: Request) -> dict[str, str]:
    pins = {pin.name: pin.version for pin in map(Pin.parse, request.pins)}
    return {_distribution(request): request.tensorflow, **request.keras_pins, **pins}


def _distribution(request: Request) -> str:
    """tensorflow-cpu is less than half the download, where it exists."""
    if request.device == "gpu":
        return "tensorflow"
    python = minor_name(request.python)
    has_cpu_wheel = index.files_of("tensorflow-cpu", request.tensorflow, python)
    return "tensorflow-cpu" if has_cpu_wheel else "tensorflow"


def _why_missing(name: str, version: str, python: str) -> str:
    if others := index.pythons(name, version):
        return f"{name} {version} has no wheel for Python {python}, only for {', '.join(others)}"
    releases, wanted = index.releases(name), Version(version)
    near = [str(each) for each in releases if each.release[:2] == wanted.release[:2]]
    if later := not near and next(
        (v for v in releases if v > wanted and not v.is_prerelease), None
    ):
        return f"the index has no {name} {version}; the next release that it has is {later}"
    return f"the index has no {name} {version}" + (f"; it has {', '.join(near)}" if near else "")
