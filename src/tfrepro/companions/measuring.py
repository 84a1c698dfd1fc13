"""Installing a package's releases on a stack, and running its use. Each is dropped afterwards."""

import re
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import replace
from datetime import date, timedelta
from functools import cached_property

import msgspec
from packaging.requirements import Requirement
from packaging.version import Version

from tfrepro.companions.search import newest_that_works
from tfrepro.companions.table import FULL_WHEEL, Cell, Package, Stage, Table, Try
from tfrepro.environments import host, store
from tfrepro.environments.installers import Uninstallable
from tfrepro.errors import CouldNotTest
from tfrepro.locking import index, wheels
from tfrepro.locking.resolve import Attempt, resolve
from tfrepro.locking.together import InTheWay, Together, reason
from tfrepro.locking.undeclared import providers
from tfrepro.locking.wanted import Wanted
from tfrepro.record.messages import gist, tidy
from tfrepro.running.outcome import Limits, Outcome
from tfrepro.running.runner import Runner
from tfrepro.scratch import scratch
from tfrepro.stacks.lock import Pin
from tfrepro.stacks.stack import Stack

_LIMITS = Limits(seconds=600)
_DAYS_BEFORE_THE_STACK = 270
"""The search goes back to the release that was newest then, or to one that works nearby."""
_WARM_UP = "import tensorflow as tf; tf.keras.layers.Dense"


def due(table: Table, package: Package, stack: Stack) -> bool:
    cell = table.cell(package, stack)
    if not cell or Version(cell.newest.version) != _releases(package)[0]:
        return True
    usable = wheels.releases(package.name, stack.lock.python_minor)
    earlier = (each for each in _likely(table, package, stack) if each in usable)
    return not cell.works and any(each < Version(cell.tries[-1].version) for each in earlier)


def measure(
    table: Table,
    packages: Sequence[Package],
    stacks: Sequence[Stack],
    progress: Callable[[Package, Stack, Cell | CouldNotTest], None],
    *,
    anew: bool = False,
) -> None:
    """Writes each cell as soon as it is known. Without `anew`, a recorded try is not repeated."""
    index.read_ahead(package.name for package in packages)
    for stack in stacks:
        searches = [
            _Search(table, p, stack, anew) for p in packages if anew or due(table, p, stack)
        ]
        if not searches:
            continue
        was_built, pool = store.is_built(stack.lock), ThreadPoolExecutor(host.cores() + 1)
        try:
            with Runner() as runner, scratch() as folder:
                # The environments are links to this one, and so get its bytecode.
                runner.run_command(stack, ["-c", _WARM_UP], folder)
                running = {pool.submit(search.run): search.package for search in searches}
                for done in as_completed(running):
                    if isinstance(found := done.result(), Cell):
                        table.write(running[done], stack, found)
                    progress(running[done], stack, found)
        finally:
            for search in searches:
                search.is_stopped = True
            pool.shutdown(cancel_futures=True)
            if not was_built:
                store.remove(store.slot_of(stack.lock))


def _releases(package: Package) -> list[Version]:
    final = (each for each in index.releases(package.name) if not each.is_prerelease)
    if releases := sorted(final, reverse=True):
        return releases
    raise CouldNotTest(f"the index has no release of {package.name}")


def _likely(table: Table, package: Package, stack: Stack) -> list[Version]:
    """The release that works on the nearest stack with the same major Keras, if there is one."""

    def distance(other: Stack) -> tuple[bool, int]:
        apart = other.release_of("tensorflow")[1] - stack.release_of("tensorflow")[1]
        return other.flavour != stack.flavour, abs(apart)

    row = table.row(package)
    alike = (s for s in row if (s.flavour == "keras3") == (stack.flavour == "keras3"))
    working = (row[other].works for other in sorted(alike, key=distance))
    return [Version(each.version) for each in working if each][:1]


def with_full_wheel(stack: Stack) -> Stack:
    cpu = stack.lock.tensorflow
    pins = {name: pin for name, pin in stack.lock.pins.items() if pin != cpu}
    pins[FULL_WHEEL] = Pin(FULL_WHEEL, cpu.version)
    return replace(stack, lock=replace(stack.lock, pins=pins))


def _refused(version: str, why: str, needs: tuple[str, ...] = ()) -> Try:
    return Try(version, "install", Outcome("not-run", message=why), needs)


class _Search:
    """One cell. Keras keeps the stack's version, and the rest does if the package allows."""

    def __init__(self, table: Table, package: Package, stack: Stack, anew: bool) -> None:
        self.package, self._stack, self._script = package, stack, table.script(package)
        self._inputs, row = table.inputs(package, stack), table.row(package)
        self._recorded = row[stack].tries if stack in row and not anew else ()
        self.is_stopped = False
        self._tries: list[Try] = []
        self._needs: tuple[str, ...] = ()
        pins = stack.lock.pins
        self._limits = [f"{n}=={pins[n].version}" for n in ("keras", "tf-keras") if n in pins]
        self._likely = _likely(table, package, stack)

    def run(self) -> Cell | CouldNotTest:
        try:
            return self._cell()
        except CouldNotTest as error:
            return error

    def _cell(self) -> Cell:
        newest, candidates = _releases(self.package)[0], self._candidates()
        if refusal := self._refusal(newest):
            self._tries.append(_refused(str(newest), refusal))
            top = self._resolved(f"<{newest}")
            candidates = [v for v in candidates if isinstance(top, Version) and v <= top]
        before = [each for each in candidates if self._likely and each < self._likely[0]][:1]
        newest_that_works(candidates, self._failure, [*self._likely, *before, self._newest_on(0)])
        tries = sorted(self._tries, key=lambda each: Version(each.version), reverse=True)
        return Cell(self._inputs, tuple(tries), self._oldest(tries))

    def _candidates(self) -> list[Version]:
        floor = min([self._newest_on(_DAYS_BEFORE_THE_STACK), *self._likely])
        return [each for each in reversed(self._usable) if each >= floor]

    def _newest_on(self, days_before_the_stack: int) -> Version:
        day = date.fromisoformat(self._stack.lock.as_of) - timedelta(days_before_the_stack)
        files = (f for f in index.files(self.package.name) if f.uploaded and f.uploaded <= day)
        return max(
            {file.version for file in files}.intersection(self._usable), default=Version("0")
        )

    @cached_property
    def _usable(self) -> list[Version]:
        releases = wheels.releases(self.package.name, self._stack.lock.python_minor)
        return [each for each in releases if not each.is_prerelease]

    def _oldest(self, tries: Sequence[Try]) -> str:
        installed = [each.version for each in tries if each.failed_at != "install"]
        is_last = installed and isinstance(self._resolved(f"<{installed[-1]}"), Uninstallable)
        return installed[-1] if is_last else ""

    def _refusal(self, version: Version) -> str:
        if version not in self._usable:
            return f"it has no wheel for Python {self._stack.lock.python_minor}"
        found = self._resolved(f"=={version}")
        return reason(found) if isinstance(found, Uninstallable) else ""

    def _resolved(self, versions: str) -> Version | Uninstallable:
        """The newest release in a range that its requirements allow beside the stack's."""
        name, lock = self.package.name, self._stack.lock
        attempt = Attempt(
            [f"{lock.tensorflow.name}=={lock.tensorflow.version}", name + versions],
            constraints=[f"tensorflow=={lock.tensorflow.version}", *self._limits],
            overrides=self._stack.request.overrides,
            preferences=[str(pin) for pin in lock.pins.values() if pin.name != name],
            wheels_only=frozenset([name]),
        )
        try:
            return Version(resolve(lock.python, [attempt]).pins[name].version)
        except Uninstallable as error:
            return error

    def _failure(self, version: Version) -> Hashable | None:
        own = [each for each in self._tries if each.version == str(version)]
        if not own:
            own = [each for each in self._recorded if each.version == str(version)]
            own = own or [self._try(str(version))]
            while forgotten := self._forgotten(own[-1]):
                self._needs = (*own[-1].needs, *forgotten)
                own.append(self._try(str(version)))
            self._tries += own
        if own[-1].failed_at == "install":
            return version  # two that are refused say nothing of those between them
        return gist(own[-1].outcome) if own[-1].failed_at else None

    def _forgotten(self, last: Try) -> list[str]:
        errors = [link.message for link in last.outcome.links] if last.failed_at else []
        found = list(map(str, providers(errors, self._stack.lock)))
        if last.failed_at == "import" and any("undefined symbol" in each for each in errors):
            found += [FULL_WHEEL] * (self._stack.lock.tensorflow.name != FULL_WHEEL)
        return [each for each in found if each not in last.needs and last.failed_at != "install"]

    def _try(self, version: str) -> Try:
        if self.is_stopped:
            raise CouldNotTest("interrupted")
        needs, name = self._needs, self.package.name
        own = with_full_wheel(self._stack) if FULL_WHEEL in needs else self._stack
        base = own.lock
        others = (Requirement(each) for each in needs if each != FULL_WHEEL)
        wanted = [Wanted(name, version), *(Wanted(r.name, range=str(r.specifier)) for r in others)]
        existing = set(store.all_slots())
        try:
            lock = Together(own, wanted, self._limits, may_conflict=False).lock()
        except InTheWay as obstacle:
            return _refused(version, obstacle.why, needs)
        try:
            with Runner() as runner:
                stack = replace(own, lock=lock, axis=None)
                outcome = runner.run_script(stack, self._script, limits=_LIMITS, fresh=True).outcome
        finally:
            if store.slot_of(lock) not in existing:
                store.remove(store.slot_of(lock))
        if outcome.status in ("timed-out", "over-limit") or outcome.type == "SIGKILL":
            raise CouldNotTest(f"{name} {version}: {outcome}")
        changed = [pin for pin in lock.pins.values() if pin != base.pins.get(pin.name)]
        pins = {pin.name: f"{pin.name}=={pin.version}" for pin in changed if pin.name != name}
        moves = tuple(pins[each] for each in sorted(pins.keys() & base.pins))
        found = Try(version, self._stage(outcome), tidy(outcome), needs, moves)
        adds = tuple(pins[each] for each in sorted(pins.keys() - base.pins))
        return found if found.failed_at else msgspec.structs.replace(found, adds=adds)

    def _stage(self, outcome: Outcome) -> Stage | None:
        if outcome.status == "passed":
            return None
        lines = self._script.read_text(encoding="utf-8").splitlines()
        frames = re.findall(rf'{self._script.name}", line (\d+), in <module>', outcome.frames)
        return "use" if frames and not lines[int(frames[0]) - 1].startswith("import ") else "import"
