"""A user's packages over a stack's lock, in whichever way they go together."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, timedelta

from packaging.utils import canonicalize_name

from tfrepro.environments import host, store
from tfrepro.environments.installers import Uninstallable
from tfrepro.errors import BadInput, CouldNotTest
from tfrepro.locking import old_metadata, wheels
from tfrepro.locking.imports import installed_in
from tfrepro.locking.resolve import Attempt, resolve, without_namesakes
from tfrepro.locking.wanted import Wanted
from tfrepro.prose import shortened
from tfrepro.secrets import masked
from tfrepro.stacks.files.demand import Demand
from tfrepro.stacks.lock import Lock
from tfrepro.stacks.reading import TENSORFLOW_BUILDS, FileLine
from tfrepro.stacks.stack import Stack

_REASON_CHARACTERS = 220


class InTheWay(CouldNotTest):
    def __init__(self, wanted: Wanted, why: str) -> None:
        super().__init__(f"{wanted.cited} is in the way: {why}")
        self.wanted, self.why = wanted, why


@dataclass(frozen=True)
class Together:
    own: Stack
    packages: Sequence[Wanted]
    limits: Sequence[str] = ()
    preferences: Sequence[str] = ()
    may_conflict: bool = True
    """Whether a package may get a version that another one excludes, as old pip allowed."""

    def lock(self) -> Lock:
        """The lock, installed. Raises InTheWay if a package is why there is none."""
        if day := self._day():
            try:
                return self._as_of(day)
            except InTheWay as error:
                # A release that the package needs may since have been replaced by a later one.
                if isinstance(error.__cause__, Uninstallable) and error.__cause__.unbuilt:
                    raise
        return self._as_of(None)

    def _day(self) -> date | None:
        """The first on which the stack and all the packages could be had."""
        base = self.own.lock
        lacking = (each for each in self.packages if not each.is_met_by(base))
        days = [wheels.first_day(each.requirement, base.python_minor) for each in lacking]
        if not base.as_of or not all(days):
            return None
        return max([date.fromisoformat(base.as_of), *(day + timedelta(1) for day in days if day)])

    def _as_of(self, day: date | None) -> Lock:
        base = self.own.lock
        named = {each.name: each for each in self.packages}
        rest = [
            f"{name}=={pin.version}"
            for name, pin in base.pins.items()
            if name not in named or named[name].allows(pin.version)
        ]
        loose = Attempt(
            [f"{base.tensorflow.name}=={base.tensorflow.version}", *map(str, self._ordered)],
            day,
            [f"tensorflow=={base.tensorflow.version}", *self.limits],
            self.own.request.overrides,
            [*rest, *self.preferences],
            for_user=True,
        )
        for attempt in self._attempts(loose, rest):
            try:
                lock = resolve(base.python, [attempt], self._installed)
            except Uninstallable as error:
                if error.unbuilt in named:
                    raise InTheWay(named[error.unbuilt], reason(error)) from error
            else:
                return lock if attempt.overrides == loose.overrides else _with_conflicts(lock)
        raise AssertionError("the attempts end only by raising")

    def _attempts(self, attempt: Attempt, rest: Sequence[str]) -> Iterator[Attempt]:
        """Each is asked for only if the one before has failed."""
        yield replace(attempt, constraints=[*attempt.constraints, *rest])
        yield attempt  # the user's packages may need other versions of the rest
        if self.may_conflict:
            attempt = self._with_pins_forced(attempt)
            yield replace(attempt, constraints=[*attempt.constraints, *rest])
            yield attempt
        while True:
            attempt = self._with_a_conflict_settled(attempt)
            yield attempt

    @property
    def _ordered(self) -> list[Wanted]:
        return sorted(self.packages, key=lambda each: not each.version)

    def _with_pins_forced(self, attempt: Attempt) -> Attempt:
        """To old pip, a pin in the file outranked whatever a package asked for."""
        pins = [each for each in self.packages if each.version]
        forced = [f"tensorflow=={self.own.lock.tensorflow.version}", *map(str, pins)]
        preferences = attempt.preferences
        # An override holds for every package, so the unpinned ones are fitted to the pins first.
        if unpinned := [str(each) for each in self.packages if not each.version]:
            limits = [*attempt.constraints, *(f"{each.name}=={each.version}" for each in pins)]
            with suppress(Uninstallable):
                fitted = self._resolved(replace(attempt, requirements=unpinned, constraints=limits))
                preferences = [*preferences, *_spelled(fitted)]
        return replace(attempt, overrides=[*attempt.overrides, *forced], preferences=preferences)

    def _with_a_conflict_settled(self, attempt: Attempt) -> Attempt:
        """To old pip, the first package that asked for another decided its version."""
        lines, outcomes = attempt.requirements, dict[int, Lock | Uninstallable]()

        def first(count: int) -> Lock | Uninstallable:
            if count not in outcomes:
                try:
                    outcomes[count] = self._resolved(replace(attempt, requirements=lines[:count]))
                except Uninstallable as error:
                    outcomes[count] = error
            return outcomes[count]

        counts = range(1, len(lines) + 1)
        count = 1 + bisect_left(counts, True, key=lambda n: not isinstance(first(n), Lock))
        if count > len(lines):
            raise self._blame_for_installing(attempt)
        error, before = first(count), first(count - 1) if count > 1 else None
        assert isinstance(error, Uninstallable)
        if not isinstance(before, Lock):
            raise error  # not even TensorFlow alone
        culprit = self._ordered[count - 2]
        try:
            alone = self._resolved(
                replace(attempt, requirements=[str(culprit)], preferences=_spelled(before))
            )
        except Uninstallable as own_error:
            raise InTheWay(culprit, reason(own_error)) from own_error
        settled = [
            f"{name}=={(alone if name == culprit.name else before).pins[name].version}"
            for name in sorted(before.pins.keys() & alone.pins)
            if before.pins[name].version != alone.pins[name].version
        ]
        if not self.may_conflict or set(settled) <= set(attempt.overrides):
            raise InTheWay(culprit, reason(error)) from error
        return replace(attempt, overrides=[*attempt.overrides, *settled])

    def _blame_for_installing(self, attempt: Attempt) -> CouldNotTest:
        """All resolves, so a dependency does not build. The first line that brings it is blamed."""
        try:
            resolve(self.own.lock.python, [attempt], self._installed)
        except Uninstallable as error:
            for each in self._ordered:
                if error.unbuilt in self._resolved(replace(attempt, requirements=[str(each)])).pins:
                    blame = InTheWay(each, reason(error))
                    blame.__cause__ = error
                    return blame
            return error
        return CouldNotTest("the index gave different answers; try again")

    def _resolved(self, attempt: Attempt) -> Lock:
        base = self.own.lock
        return resolve(base.python, [attempt], lambda lock: without_namesakes(lock, base))

    def _installed(self, found: Lock) -> Lock:
        base = self.own.lock
        pins = without_namesakes(found, base).pins.values()
        lock = base.with_pins(pin for pin in pins if pin.name not in TENSORFLOW_BUILDS)
        lock = replace(lock, as_of=found.as_of or base.as_of)
        if self.own.request.device == "cpu" or host.gpus():  # else nothing will run there
            with store.use(lock):
                pass
        return lock


def _with_conflicts(lock: Lock) -> Lock:
    """The lock, with a remark on each version that an installed package excludes."""
    versions = {name: pin.version for name, pin in lock.pins.items()}
    versions["tensorflow"] = lock.tensorflow.version
    objections: dict[str, set[str]] = {}
    for asker, package in installed_in(store.slot_of(lock)).items():
        for need in filter(None, map(old_metadata.mended, package.requires or ())):
            name = canonicalize_name(need.name)
            if name in versions and not need.specifier.contains(versions[name], prereleases=True):
                demand = Demand(name, "", FileLine("", 0, ""), str(need.marker or ""))
                with suppress(BadInput):
                    if demand.applies("linux", lock.python):
                        who = f"{asker} {package.version}"
                        objections.setdefault(name, set()).add(f"{who} needs {need.specifier}")
    remarks = [
        f"{name} {versions[name]} is installed, although {' and '.join(sorted(objections[name]))}"
        for name in sorted(objections)
    ]
    overrides = tuple(f"{name}=={versions[name]}" for name in sorted(objections))
    return replace(lock, overrides=overrides, remarks=tuple(remarks))


def reason(error: Uninstallable) -> str:
    if error.unbuilt:
        # The build's own output ends with its cause, and then come uv's hints.
        cause = error.log.partition("\nhint:")[0].strip().rpartition("\n")[2].strip()
        text = f"{error.unbuilt} does not build from source ({masked(cause)})"
    else:
        text = str(error).rpartition("cause: ")[2].partition(" hint: ")[0].rstrip(".")
    return shortened(text, _REASON_CHARACTERS)


def _spelled(lock: Lock) -> list[str]:
    return [f"{name}=={pin.version}" for name, pin in lock.pins.items()]
