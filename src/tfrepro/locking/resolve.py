"""Resolving requirements as the index stood on a date."""

import tempfile
from collections.abc import Iterable, Sequence
from datetime import date
from pathlib import Path

from packaging.requirements import Requirement
from packaging.version import Version

from tfrepro.environments import interpreters
from tfrepro.environments.installers import PIP_ONLY_PYTHONS, uv
from tfrepro.errors import BadInput, CouldNotTest
from tfrepro.locking import index
from tfrepro.stacks.lock import Lock, Pin
from tfrepro.stacks.releases import minor, minor_name
from tfrepro.stacks.stack import Request

_STAND_IN_PYTHON = "3.6.15"
"""Resolves for the Pythons that uv refuses."""


def resolve(
    requirements: Iterable[str],
    python: str,
    as_of: date | None,
    *,
    overrides: Sequence[str] = (),
    constraints: Iterable[str] = (),
) -> Lock:
    """Lock requirements for a full Python version. Without a date, as the index stands now."""
    python_minor = minor_name(python)
    resolver = _STAND_IN_PYTHON if python_minor in PIP_ONLY_PYTHONS else python
    options = ["--generate-hashes", "--no-header", "--no-annotate"]
    if as_of:
        options += ["--exclude-newer", _end_of(as_of)]
        # Old source archives need newer build tools than their date allows. Later ones than
        # these dropped Python 2.7.
        floor = date(2020, 1, 2) if python_minor == "2.7" else date(2020, 6, 1)
        for tool in ("setuptools", "wheel"):
            options += ["--exclude-newer-package", f"{tool}={_end_of(max(as_of, floor))}"]
        # An override stands in for a release that is gone, so it may well be newer.
        for name in (Requirement(line).name for line in overrides):
            options += ["--exclude-newer-package", f"{name}={_end_of(date.today())}"]
    with tempfile.TemporaryDirectory() as folder:
        for option, lines in (("overrides", overrides), ("constraints", constraints)):
            if text := "\n".join(lines):
                Path(folder, option).write_text(text)
                options += [f"--{option}", str(Path(folder, option))]
        compiled = uv(
            *("pip", "compile", "-", "--python", str(interpreters.shared(resolver)), *options),
            stdin="\n".join(requirements),
        )
    entries = [" ".join(line.split()) for line in compiled.replace("\\\n", "").splitlines()]
    parsed = [Pin.parse(line) for line in entries if line and not line.startswith(("#", "-"))]
    pins = {pin.name: pin for pin in parsed}
    if "tensorflow-cpu" in pins:
        # tf-keras and add-ons ask for the plain name, which would install the same files twice.
        pins.pop("tensorflow", None)
    return Lock(python, pins, as_of=as_of.isoformat() if as_of else "")


def resolve_request(request: Request, as_of: date | None) -> Lock:
    """A lock that has not been smoke-tested."""
    requirements = [f"{name}=={version}" for name, version in _named_releases(request).items()]
    if request.device == "gpu":
        requirements.append("tensorflow[and-cuda]")
    # Early releases bring neither h5py, which saving needs, nor a Keras.
    requirements.append("h5py")
    if minor(request.tensorflow) <= (1, 3):
        requirements.append("keras")
    if minor(request.python) == (2, 7):
        requirements += ["mock", "funcsigs"]
    python = interpreters.full_version(request.python)
    same_release = [f"tensorflow=={request.tensorflow}"]
    return resolve(
        requirements, python, as_of, overrides=request.overrides, constraints=same_release
    )


def release_date(request: Request) -> date:
    """The day on which the last of the request's named releases became installable."""
    python = minor_name(request.python)
    days = []
    for name, version in _named_releases(request).items():
        files = index.files_of(name, version, python)
        if not files:
            raise BadInput(_why_missing(name, version, python))
        uploads = [file.uploaded for file in files if file.uploaded]
        if not uploads:
            raise CouldNotTest(f"the index gives no upload date for {name} {version} (PEP 700)")
        days.append(min(uploads))
    return max(days)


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
    near = [str(v) for v in index.releases(name) if v.release[:2] == Version(version).release[:2]]
    return f"the index has no {name} {version}" + (f"; it has {', '.join(near)}" if near else "")


def _end_of(day: date) -> str:
    # uv reads a bare date in the machine's time zone.
    return f"{day.isoformat()}T23:59:59Z"
