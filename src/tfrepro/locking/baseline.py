"""A project's own packages as one lock: on which Python, and what to do if they do not install."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from packaging.version import Version

from tfrepro.environments.installers import PIP_ONLY_PYTHONS
from tfrepro.errors import BadInput, CouldNotTest
from tfrepro.locking import index, wheels
from tfrepro.locking.remembered import release_for
from tfrepro.locking.resolve import STAND_IN_PYTHON
from tfrepro.locking.together import InTheWay, Together
from tfrepro.locking.wanted import Wanted, listed, wanted_by
from tfrepro.prose import folded, printable
from tfrepro.stacks.lock import Lock, Pin
from tfrepro.stacks.reading import Reading
from tfrepro.stacks.releases import minor_name
from tfrepro.stacks.stack import Stack

_LARGE_SOURCE_BYTES = 1_000_000
_NEIGHBOURS_TRIED = 2
_CAME_WITH_PYTHON = (
    *("pkg-resources", "mkl-fft", "mkl-random", "mkl-service", "conda", "anaconda-"),
    *("navigator-updater", "python-apt", "distro-info", "ubuntu-", "command-not-found"),
)
"""How the names begin that Debian's and Anaconda's Pythons add to `pip freeze`."""


class PinsInTheWay(CouldNotTest):
    def __init__(
        self, obstacles: Sequence[InTheWay], nearest: Lock, instead: Mapping[str, str]
    ) -> None:
        changes = [f"{n}=={version}" if version else f"no {n}" for n, version in instead.items()]
        more = f" Also in the way: {listed([str(each.wanted) for each in obstacles[1:]])}."
        super().__init__(
            f"{obstacles[0]}.{more if obstacles[1:] else ''} The nearest set that builds has "
            f"{listed(changes)}; `tfrepro stack STACK --build` prints it."
        )
        self.obstacles, self.nearest = obstacles, nearest


def lock_baseline(reading: Reading, stacks: Sequence[Stack]) -> Lock:
    """Raises PinsInTheWay if only another set of pins can be installed."""
    index.read_ahead(each.name for each in wanted_by(reading).for_linux())
    pythons = _by_wheels(reading)
    if pythons and pythons[0] in PIP_ONLY_PYTHONS:
        # These are resolved for another Python, which may choose what they cannot run.
        with suppress(CouldNotTest):
            return _on_python(reading, pythons[0], stacks)
    python = next((each for each in pythons if each not in PIP_ONLY_PYTHONS), "")
    return _on_python(reading, python, stacks)


def _by_wheels(reading: Reading) -> list[str]:
    """The open Pythons that have the TensorFlow, beginning with those that have most wheels."""
    tensorflow = Wanted("tensorflow", reading.versions.tensorflow).requirement
    lacking = {}
    for python in reading.pythons:
        if python != "3.4" and wheels.has_wheel(tensorflow, python):
            with suppress(BadInput):  # the file contradicts itself there
                needs = [w.requirement for w in wanted_by(reading.on_python(python)).for_linux()]
                lacking[python] = (
                    sum(not wheels.installable(each, python) for each in needs)
                    + sum(wheels.needs_compiling(each, python) for each in needs),
                    python in PIP_ONLY_PYTHONS,
                )
                if not any(lacking[python]):
                    break
    return sorted(lacking, key=lacking.__getitem__)


def _on_python(open_reading: Reading, python: str, stacks: Sequence[Stack]) -> Lock:
    reading = open_reading.on_python(python)
    own, wants = release_for(reading, stacks), wanted_by(reading)
    packages = {each.name: each for each in wants.for_linux(own.lock.pins)}
    obstacles: dict[str, InTheWay] = {}
    neighbours: dict[str, Iterator[str]] = {}
    while True:
        try:
            lock = _lock(own, list(packages.values()), wants.limits, bool(open_reading.pythons))
            break
        except InTheWay as obstacle:
            wanted, name = obstacle.wanted, obstacle.wanted.name
            if not wanted.version or _came_with_the_system(name):
                wants.left_out[name] = obstacle.why
                del packages[name]
                continue
            obstacles.setdefault(name, obstacle)
            near = neighbours.setdefault(name, iter(neighbours_of(wanted, own.lock.python_minor)))
            if version := next(near, ""):
                packages[name] = replace(wanted, version=version)
            else:
                del packages[name]

    remarks = [*lock.remarks, *wants.remarks(lock)]
    if python and python != open_reading.pythons[0]:
        usual = open_reading.pythons[0]
        remarks.insert(0, f"Python {python} is used, since some pins have no wheel for {usual}")
    lock = replace(lock, remarks=tuple(printable(folded(each)) for each in remarks))
    if obstacles:
        instead = {name: lock.pins[name].version if name in lock.pins else "" for name in obstacles}
        raise PinsInTheWay(list(obstacles.values()), lock, instead)
    return lock


def _lock(own: Stack, packages: Sequence[Wanted], limits: Sequence[str], is_open: bool) -> Lock:
    if all(each.is_met_by(own.lock) for each in packages):
        return own.lock
    python, unresolved = own.lock.python_minor, []
    for each in packages:
        if not each.is_met_by(own.lock):
            require_files(each, python, may_compile=not is_open)
            stand_in = minor_name(STAND_IN_PYTHON) if python in PIP_ONLY_PYTHONS else python
            if each.version and not wheels.installable(each.requirement, stand_in):
                unresolved.append(each)
    lock = Together(own, [each for each in packages if each not in unresolved], limits).lock()
    return lock.with_pins(Pin(each.name, each.version) for each in unresolved)


def require_files(wanted: Wanted, python: str, may_compile: bool = False) -> None:
    """Raises InTheWay where the index alone shows that the package cannot be installed."""
    requirement = wanted.requirement
    files, usable = wheels.matching(requirement), wheels.installable(requirement, python)
    others = ", ".join(sorted({file.python for file in files if file.python}, key=Version))
    no_wheel = f"it has no wheel for Python {python}" + (f", only for {others}" if others else "")
    if not files:
        what = "such release" if index.files(wanted.name) else "such package"
        raise InTheWay(wanted, f"the index has no {what} for Linux on x86-64")
    if not usable:
        needs = files[-1].requires_python
        raise InTheWay(wanted, f"it needs Python {needs}" if needs and not others else no_wheel)
    is_large = min(file.size for file in usable) > _LARGE_SOURCE_BYTES
    if is_large and not may_compile and wheels.needs_compiling(requirement, python):
        raise InTheWay(wanted, no_wheel)


def _came_with_the_system(name: str) -> bool:
    for_other_systems = not index.files(name) and bool(index.wheel_tags(name))
    return for_other_systems or name.startswith(_CAME_WITH_PYTHON)


def neighbours_of(wanted: Wanted, python: str) -> list[str]:
    """The next releases on either side, beginning with one of the same minor, or the later."""
    pinned = Version(wanted.version)
    releases = [each for each in wheels.releases(wanted.name, python) if each != pinned]
    at = bisect_left(releases, pinned)
    near = [*releases[at : at + 1], *releases[max(at - 1, 0) : at], *releases[at + 1 : at + 2]]
    near.sort(key=lambda each: each.release[:2] != pinned.release[:2])
    return list(map(str, near[:_NEIGHBOURS_TRIED]))
