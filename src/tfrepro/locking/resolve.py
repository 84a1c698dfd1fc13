"""The one way from requirements to a lock: uv resolves each attempt in turn, until one works."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from tfrepro.environments import interpreters, settings
from tfrepro.environments.installers import PIP_ONLY_PYTHONS, Uninstallable, uv_pip
from tfrepro.errors import CouldNotTest
from tfrepro.locking import index, old_files, old_metadata, wheels
from tfrepro.scratch import scratch
from tfrepro.stacks.lock import Lock, Pin
from tfrepro.stacks.releases import minor_name

STAND_IN_PYTHON = "3.6.15"
"""Resolves for the Pythons that uv refuses."""
_TOO_NEW = re.compile(r"`([\w.-]+)` was filtered by `exclude-newer`")


@dataclass(frozen=True)
class Attempt:
    requirements: Sequence[str]
    as_of: date | None = None
    """Later uploads are ignored. Without it, the index counts as it stands now."""
    constraints: Sequence[str] = ()
    overrides: Sequence[str] = ()
    preferences: Sequence[str] = ()
    """Pins that are kept wherever the requirements allow it."""
    for_user: bool = False
    """For users' packages: old metadata is read, and what is not pinned gets a wheel if it can."""
    wheels_only: frozenset[str] = frozenset()
    later: Mapping[str, date] = field(default_factory=dict)
    """The days of those packages of which the index no longer has a release from `as_of`."""
    copied: Mapping[str, str] = field(default_factory=dict)
    """The releases that uv gets from `old_files`."""


def resolve(
    python: str, attempts: Iterable[Attempt], accept: Callable[[Lock], Lock] = lambda lock: lock
) -> Lock:
    """`python` is a full version. `accept` completes a lock, or raises CouldNotTest."""
    problems: dict[str, CouldNotTest] = {}
    for attempt in attempts:
        try:
            if attempt.for_user:
                return _with_wheels(python, attempt, accept)
            return accept(_from_its_indexes(python, attempt))
        except CouldNotTest as problem:
            problems[str(problem)] = problem
    raise problems.popitem()[1] if len(problems) == 1 else CouldNotTest("; then ".join(problems))


def without_namesakes(lock: Lock, base: Lock) -> Lock:
    """What a lock adds to `base` must come from the user's own index, if that has it.

    uv falls back on the default index for a version, or an upload time, that an extra one lacks.
    """
    for name, pin in lock.pins.items():
        own = () if name in base.pins else index.private_releases(name)
        if own and (lock.as_of or Version(pin.version) not in own):
            raise Uninstallable(f"{name} is on an extra index, in no version that fits")
    return lock


def _with_wheels(python: str, attempt: Attempt, accept: Callable[[Lock], Lock]) -> Lock:
    """uv takes the newest release even if that has only source, which may take an hour to fail."""
    python_minor, day = minor_name(python), attempt.as_of
    decided, preferred = _pinned(attempt), {Pin.parse(line)[:2] for line in attempt.preferences}

    def restricted(names: Iterable[str]) -> Attempt:
        return replace(attempt, wheels_only=attempt.wheels_only.union(names))

    def undecided(name: str) -> bool:
        return name not in decided and name not in attempt.wheels_only

    named = {str(canonicalize_name(r.name)): r for r in map(Requirement, attempt.requirements)}
    index.read_ahead(filter(undecided, named))
    attempt = restricted(
        name
        for name, each in named.items()
        if undecided(name) and name not in dict(preferred)
        if wheels.has_fitting_wheel(each, python_minor, day)
    )
    while True:
        try:
            lock = _from_its_indexes(python, attempt)
            chosen = [
                n for n, pin in lock.pins.items() if undecided(n) and pin[:2] not in preferred
            ]
            index.read_ahead(chosen)
            for name in chosen:
                pin = Requirement(f"{name}=={lock.pins[name].version}")
                if not wheels.has_wheel(pin, python_minor, day) and wheels.has_fitting_wheel(
                    Requirement(name), python_minor, day
                ):
                    with suppress(Uninstallable):  # what needs it accepts no release with a wheel
                        lock = _from_its_indexes(python, restricted([name]))
                        attempt = restricted([name])
            return accept(lock)
        except Uninstallable as error:
            name = error.unbuilt
            if not (name and undecided(name)):
                raise
            if not wheels.has_wheel(named.get(name) or Requirement(name), python_minor, day):
                raise
            attempt = restricted([name])


def _pinned(attempt: Attempt) -> dict[str, str]:
    lines = (*attempt.constraints, *attempt.requirements, *attempt.overrides)
    return {
        canonicalize_name(requirement.name): clause.version
        for requirement in map(Requirement, lines)
        for clause in requirement.specifier
        if clause.operator == "==" and "*" not in clause.version
    }


def _from_its_indexes(python: str, attempt: Attempt) -> Lock:
    """An extra index that only mirrors a few of the default one's files is left out."""
    if not settings.extra_index_urls():
        return _compile(python, attempt, False)
    try:
        lock = _compile(python, attempt, False)
        if not any(map(index.private_releases, lock.pins)):
            return lock
    except CouldNotTest as error:
        unbuilt = isinstance(error, Uninstallable) and error.unbuilt
        if unbuilt and not index.private_releases(unbuilt):
            raise  # the same build would only fail again
    return _compile(python, attempt, True)


def _compile(python: str, attempt: Attempt, extra_indexes: bool) -> Lock:
    """A user's packages are tried again for as long as uv names something that can be mended."""
    if not attempt.for_user:
        return _compile_once(python, attempt, extra_indexes)[0]
    while True:
        try:
            lock, log = _compile_once(python, attempt, extra_indexes)
        except Uninstallable as error:
            later = _republished(error.log, minor_name(python), attempt)
            copied = old_files.copy_refused(error.log, minor_name(python))
            mended = replace(
                attempt, later={**attempt.later, **later}, copied={**copied, **attempt.copied}
            )
            if not old_metadata.learn(error.log, _resolver(python)) and mended == attempt:
                raise
            attempt = mended
        else:
            if not old_metadata.learn(log, _resolver(python)):
                return lock


def _republished(log: str, python: str, attempt: Attempt) -> dict[str, date]:
    days = {
        name: wheels.first_day(Requirement(name), python)
        for name in set(_TOO_NEW.findall(log)) - attempt.later.keys()
        if not wheels.installable(Requirement(name), python, attempt.as_of)
    }
    return {name: day for name, day in days.items() if day}


def _resolver(python: str) -> str:
    return STAND_IN_PYTHON if minor_name(python) in PIP_ONLY_PYTHONS else python


def _compile_once(python: str, attempt: Attempt, extra_indexes: bool) -> tuple[Lock, str]:
    python_minor, as_of = minor_name(python), attempt.as_of
    resolver = _resolver(python)
    options: list[str | Path] = ["--generate-hashes", "--no-header", "--no-annotate"]
    options += [f"--only-binary={name}" for name in sorted(attempt.wheels_only)]
    options += [f"--exclude-newer-package={n}={_end_of(day)}" for n, day in attempt.later.items()]
    if as_of:
        options += ["--exclude-newer", _end_of(as_of)]
        # Old source archives need newer build tools than their date allows. Later ones than
        # these dropped Python 2.7.
        floor = date(2020, 1, 2) if python_minor == "2.7" else date(2020, 6, 1)
        for tool in ("setuptools", "wheel"):
            options += ["--exclude-newer-package", f"{tool}={_end_of(max(as_of, floor))}"]
        # An override stands in for a release that is gone, so it may well be newer.
        for name in (Requirement(line).name for line in attempt.overrides):
            options += ["--exclude-newer-package", f"{name}={_end_of(date.today())}"]
        # A pin needs no day, and uv passes over a file whose upload time the index lacks.
        for name in _pinned(attempt) if attempt.for_user else ():
            options += ["--exclude-newer-package", f"{name}=false"]
    files = {
        "overrides": attempt.overrides,
        "constraints": attempt.constraints,
        "output-file": attempt.preferences,  # uv keeps what it finds there, and rewrites it
    }
    with scratch() as folder:
        for option, lines in files.items():
            if lines or option == "output-file":
                (folder / option).write_text("\n".join(lines))
                options += [f"--{option}", folder / option]
        interpreter = interpreters.shared(resolver)
        log = uv_pip(
            {**_pinned(attempt), **attempt.copied, "python": resolver},
            "compile",
            "-",
            "--python",
            interpreter,
            *options,
            stdin="\n".join(attempt.requirements),
            extra_indexes=extra_indexes,
            config=old_metadata.uv_tables() if attempt.for_user else "",
        )
        compiled = (folder / "output-file").read_text()
    entries = [" ".join(line.split()) for line in compiled.replace("\\\n", "").splitlines()]
    parsed = [Pin.parse(line) for line in entries if line and not line.startswith(("#", "-"))]
    pins = {pin.name: pin for pin in parsed}
    if "tensorflow-cpu" in pins:
        # tf-keras and add-ons ask for the plain name, which would install the same files twice.
        pins.pop("tensorflow", None)
    return Lock(python, pins, as_of=as_of.isoformat() if as_of else ""), log


def _end_of(day: date) -> str:
    # uv reads a bare date in the machine's time zone.
    return f"{day.isoformat()}T23:59:59Z"
