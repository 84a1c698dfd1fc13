"""What a STACK on the command line means. Nothing here installs or asks the index."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from packaging.utils import canonicalize_name
from packaging.version import InvalidVersion, Version

from tfrepro.errors import BadInput, suggestion
from tfrepro.stacks.lines import release_stack
from tfrepro.stacks.reading import (
    TENSORFLOW_BUILDS,
    FileLine,
    Reading,
    nearest_release,
    versions_of,
)
from tfrepro.stacks.releases import minor
from tfrepro.stacks.stack import PYTHONS, Device, Request, Stack, nearest_first, usual_python

_MINOR = re.compile(r"\d+\.\d+")
_VERSION = re.compile(r"\d+\.\d+\.\d+\w*")
_RANGE = re.compile(r"(\d+\.\d+)?\.\.(\d+\.\d+)?")
_PIN = re.compile(r"([A-Za-z0-9][\w.-]*)(?:\[([\w-]+)\])?\s*==\s*(\S+)")
_BEFORE_A_PIN = re.compile(r",\s*(?=[\w.\[\]-]+\s*==)")
_FILE_NAME = re.compile(r"[/\\]|\.(txt|in|lock|toml|ya?ml|json)$|^Pipfile$|venv$")


def read_many(specs: Iterable[str], stacks: Sequence[Stack]) -> list[Reading]:
    """Each stack once, in the order given. A spec may also be a range, `2.10..2.22`."""
    names = []
    for spec in specs:
        span = _RANGE.fullmatch(spec.strip())
        names += [stack.id for stack in _range(span[1], span[2], stacks)] if span else [spec]
    readings = (read(name, stacks) for name in names)
    return list({(r.stack.id, *r.pins.items(), r.named - {*r.pins}): r for r in readings}.values())


def read(spec: str, stacks: Sequence[Stack]) -> Reading:
    """Its `stack` is the matrix's where the spec names one, or else a request to be locked."""
    spec = spec.strip()
    by_id = {stack.id: stack for stack in stacks}
    if spec in by_id or _MINOR.fullmatch(spec):
        stack = by_id.get(spec) or _release(spec, stacks)
        return Reading(stack, stack.versions, _locked(stack))
    if _VERSION.fullmatch(spec):
        return _reading({"tensorflow": spec}, "cpu", stacks)
    path, *pins = _BEFORE_A_PIN.split(spec)
    # Unlike Path.exists, this has an answer for a name that is too long.
    if os.path.exists(path := os.path.expanduser(path)):  # noqa: PTH110, PTH111
        return _read_file(Path(path), ",".join(pins), stacks)
    if "==" in path:
        versions, device = _pins(spec)
        if "tensorflow" not in versions:
            raise BadInput(f"{spec!r} does not pin tensorflow")
        return _read_pins(versions, device, stacks)
    if _FILE_NAME.search(path):
        raise BadInput(f"{path}: there is no such file or folder")
    raise BadInput(
        f"unknown stack {spec!r}: give an id, a version such as 2.15, pins such as "
        f"tensorflow==2.16.2,keras==3.4.1, or a file{suggestion(spec, by_id)}"
    )


def _read_pins(versions: Mapping[str, str], device: Device, stacks: Sequence[Stack]) -> Reading:
    reading = _reading(versions, device, stacks)
    return replace(
        reading,
        pythons=() if "python" in versions else nearest_first(PYTHONS, reading.versions.python),
        reread=lambda others: _read_pins({**versions, **others}, device, stacks),
    )


def _read_file(path: Path, overrides: str, stacks: Sequence[Stack]) -> Reading:
    # Imported here so that other specs do not pay for the parsers.
    from tfrepro.stacks.files.choice import choose
    from tfrepro.stacks.files.demand import Demand
    from tfrepro.stacks.files.formats import read_demands

    versions, device = _pins(overrides)
    demands, indexes = read_demands(path)  # only once, since it may be a pipe

    def with_pins(pins: Mapping[str, str]) -> Reading:
        forced = [
            Demand(name, f"=={version}", FileLine("command line", 0, f"{name}=={version}"))
            for name, version in pins.items()
        ]
        choice = choose(str(path), demands, forced, stacks)
        lines, is_open = tuple(dict.fromkeys(choice.lines)), len(choice.pythons) > 1
        for stack in stacks:
            if stack.lock.python == choice.versions["python"] and _locked(stack) == choice.pins:
                return Reading(
                    stack, stack.versions, choice.pins, lines=lines, demands=choice.demands
                )
        on: Device = "gpu" if "gpu" in (device, choice.device) else "cpu"
        reading = _reading(choice.versions, on, stacks, is_open)
        return replace(
            reading,
            pins=choice.pins,
            lines=lines,
            notes=(*choice.notes, *reading.notes),
            named=choice.named,
            elsewhere=choice.elsewhere,
            indexes=tuple(indexes),
            demands=choice.demands,
            platform=choice.platform,
            pythons=choice.pythons if is_open else (),
            reread=lambda others: with_pins({**pins, **others}),
        )

    return with_pins(versions)


def _reading(
    versions: Mapping[str, str],
    device: Device,
    stacks: Sequence[Stack],
    python_is_open: bool = False,
) -> Reading:
    stack = from_versions(versions, device, stacks)
    full = versions_of(stack, stacks)
    assumed, notes = {}, []
    if "keras" not in versions and "tf-keras" not in versions:
        assumed["keras"] = full.keras
        release = nearest_release(full.tensorflow, stacks)
        loose = " pip takes the newest Keras 3 unless you pin it." * (release.flavour == "keras3")
        notes.append(f"Keras {full.keras} is assumed, as in {release.id}.{loose}")
    if python_is_open or "python" not in versions:
        assumed["python"] = full.python
        notes.append(f"Python {full.python} is assumed; to name another, add ,python==X.Y")
    pins = {name: version for name, version in versions.items() if name != "python"}
    return Reading(stack, full, pins, assumed, notes=tuple(notes))


def with_legacy_keras(reading: Reading, stacks: Sequence[Stack]) -> Reading:
    """The same packages with TF_USE_LEGACY_KERAS set, if tf-keras is among them."""
    request = reading.stack.request if isinstance(reading.stack, Stack) else reading.stack
    if request.tf_keras or "tf-keras" not in reading.pins or minor(request.tensorflow) < (2, 16):
        return reading
    versions = {"tensorflow": request.tensorflow, "python": request.python, **request.keras_pins}
    versions |= dict(pin.split("==") for pin in request.pins)
    wanted = from_versions(
        versions | {"tf-keras": reading.pins["tf-keras"]}, request.device, stacks
    )
    return replace(reading, stack=wanted, versions=versions_of(wanted, stacks))


def _locked(stack: Stack) -> dict[str, str]:
    return {
        "tensorflow" if name in TENSORFLOW_BUILDS else name: pin.version
        for name, pin in stack.lock.pins.items()
    }


def from_versions(
    versions: Mapping[str, str], device: Device, stacks: Sequence[Stack]
) -> Stack | Request:
    """`versions` has `tensorflow`, and may have `python` and any package by its canonical name."""
    wanted = {name: _checked(name, version) for name, version in versions.items()}
    tensorflow = wanted.pop("tensorflow")
    if _MINOR.fullmatch(tensorflow):
        tensorflow += ".0"  # as pip reads it
    request = Request(
        tensorflow=tensorflow,
        python=wanted.pop("python", usual_python(tensorflow)),
        keras=wanted.pop("keras", None),
        tf_keras=wanted.pop("tf-keras", None),
        pins=tuple(f"{name}=={version}" for name, version in sorted(wanted.items())),
        device=device,
    )
    return next((stack for stack in stacks if _satisfies(stack, request)), request)


def _release(version: str, stacks: Sequence[Stack]) -> Stack:
    if stack := release_stack(stacks, version):
        return stack
    known = [stack.request.tensorflow for stack in stacks if stack.axis == "tensorflow"]
    raise BadInput(
        f"unknown stack {version!r}: the matrix has TensorFlow {known[0]} to {known[-1]}, "
        "and no such release"
    )


def _range(first: str | None, last: str | None, stacks: Sequence[Stack]) -> list[Stack]:
    releases = [stack for stack in stacks if stack.axis == "tensorflow"]
    start = releases.index(_release(first, stacks)) if first else 0
    end = releases.index(_release(last, stacks)) if last else len(releases) - 1
    if start > end:
        raise BadInput(f"the range {first}..{last} runs backwards")
    return releases[start : end + 1]


def _pins(spec: str) -> tuple[dict[str, str], Device]:
    versions: dict[str, str] = {}
    device: Device = "cpu"
    for text in filter(None, map(str.strip, spec.split(","))):
        pin = _PIN.fullmatch(text)
        if not pin:
            raise BadInput(f"{text!r} in {spec!r} is not a pin such as keras==3.4.1")
        name: str = canonicalize_name(pin[1])
        if name in TENSORFLOW_BUILDS:
            name, device = "tensorflow", "gpu" if pin[2] == "and-cuda" else "cpu"
        if versions.setdefault(name, pin[3]) != pin[3]:
            raise BadInput(f"{spec!r} pins {name} twice")
    return versions, device


def _checked(name: str, version: str) -> str:
    try:
        return str(Version(version))
    except InvalidVersion:
        raise BadInput(f"{version!r} is not an exact version of {name}") from None


def _satisfies(stack: Stack, request: Request) -> bool:
    own = stack.request
    packages = dict(pin.split("==") for pin in request.pins) | request.keras_pins
    pins = stack.lock.pins
    return (
        Version(own.tensorflow) == Version(request.tensorflow)
        and own.device == request.device
        and f"{stack.lock.python}.".startswith(f"{request.python}.")
        and bool(own.tf_keras) == bool(request.tf_keras)
        and set(own.pins) <= set(request.pins)
        and (request.keras is not None or not own.keras or stack.axis in ("tensorflow", "python"))
        and all(
            name in pins and Version(pins[name].version) == Version(version)
            for name, version in packages.items()
        )
    )


def spelling(stack: Stack) -> str:
    """A spec that names the stack. Only the matrix's stacks can be named by their ids."""
    if stack.axis:
        return stack.id
    request = stack.request
    name = "tensorflow[and-cuda]" if request.device == "gpu" else "tensorflow"
    named = {name: request.tensorflow, **request.keras_pins}
    pins = [f"{name}=={version}" for name, version in named.items()]
    return ",".join([*pins, *request.pins, f"python=={request.python}"])
