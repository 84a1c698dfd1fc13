"""The one way from requirements to a lock: uv resolves each attempt in turn, until one works."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from packaging.requirements import Requirement
from packaging.version import Version

from tfrepro.environments import interpreters, settings
from tfrepro.environments.installers import PIP_ONLY_PYTHONS, uv
from tfrepro.errors import CouldNotTest
from tfrepro.locking import index
from tfrepro.scratch import scratch
from tfrepro.stacks.lock import Lock, Pin
from tfrepro.stacks.releases import minor_name

_STAND_IN_PYTHON = "3.6.15"
"""Resolves for the Pythons that uv refuses."""


@dataclass(frozen=True)
class Attempt:
    requirements: Sequence[str]
    as_of: date | None = None
    """Later uploads are ignored. Without it, the index counts as it stands now."""
    constraints: Sequence[str] = ()
    overrides: Sequence[str] = ()
    preferences: Sequence[str] = ()
    """Pins that are kept wherever the requirements allow it."""


def resolve(
    python: str, attempts: Iterable[Attempt], accept: Callable[[Lock], Lock] = lambda lock: lock
) -> Lock:
    """`python` is a full version. `accept` completes a lock, or raises CouldNotTest."""
    problems: dict[str, None] = {}
    for attempt in attempts:
        try:
            return accept(_from_its_indexes(python, attempt))
        except CouldNotTest as problem:
            problems[str(problem)] = None
    raise CouldNotTest("; then ".join(problems))


def without_namesakes(lock: Lock, base: Lock) -> Lock:
    """What a lock adds to `base` must come from the user's own index, if that has it.

    uv falls back on the default index for a version, or an upload time, that an extra one lacks.
    """
    for name, pin in lock.pins.items():
        own = () if name in base.pins else index.private_releases(name)
        if own and (lock.as_of or Version(pin.version) not in own):
            raise CouldNotTest(f"{name} is on an extra index, in no version that fits")
    return lock


def _from_its_indexes(python: str, attempt: Attempt) -> Lock:
    """An extra index that only mirrors a few of the default one's files is left out."""
    if not settings.extra_index_urls():
        return _compile(python, attempt, False)
    with suppress(CouldNotTest):
        lock = _compile(python, attempt, False)
        if not any(map(index.private_releases, lock.pins)):
            return lock
    return _compile(python, attempt, True)


def _compile(python: str, attempt: Attempt, extra_indexes: bool) -> Lock:
    python_minor, as_of = minor_name(python), attempt.as_of
    resolver = _STAND_IN_PYTHON if python_minor in PIP_ONLY_PYTHONS else python
    options: list[str | Path] = ["--generate-hashes", "--no-header", "--no-annotate"]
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
        uv(
            "pip",
            "compile",
            "-",
            "--python",
            interpreter,
            *options,
            stdin="\n".join(attempt.requirements),
            extra_indexes=extra_indexes,
        )
        compiled = (folder / "output-file").read_text()
    entries = [" ".join(line.split()) for line in compiled.replace("\\\n", "").splitlines()]
    parsed = [Pin.parse(line) for line in entries if line and not line.startswith(("#", "-"))]
    pins = {pin.name: pin for pin in parsed}
    if "tensorflow-cpu" in pins:
        # tf-keras and add-ons ask for the plain name, which would install the same files twice.
        pins.pop("tensorflow", None)
    return Lock(python, pins, as_of=as_of.isoformat() if as_of else "")


def _end_of(day: date) -> str:
    # uv reads a bare date in the machine's time zone.
    return f"{day.isoformat()}T23:59:59Z"
