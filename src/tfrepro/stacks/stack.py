"""A request says what is wanted; a stack is a request with the lock that answers it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Literal

import msgspec

from tfrepro.stacks.lock import Lock
from tfrepro.stacks.releases import minor
from tfrepro.storage import fingerprint

Device = Literal["cpu", "gpu"]
Axis = Literal["tensorflow", "keras", "tf-keras", "standalone", "python", "extra", "gpu"]
Flavour = Literal["standalone", "bundled", "keras3", "tf-keras"]

PARTS = {"tensorflow": "TensorFlow", "keras": "Keras", "python": "Python"}
"""What every stack has, with its title."""

_USUAL_PYTHONS = (((1, 12), "3.6"), ((2, 4), "3.7"), ((2, 11), "3.9"), ((2, 21), "3.11"))
_NEWEST_USUAL_PYTHON = "3.13"
PYTHONS = ("2.7", *(f"3.{each}" for each in range(4, 20)))


def usual_python(tensorflow: str) -> str:
    """The Python that a release gets unless one is named. Few are used, so that few vary."""
    release = minor(tensorflow)
    return next((py for last, py in _USUAL_PYTHONS if release <= last), _NEWEST_USUAL_PYTHON)


def nearest_first(pythons: Iterable[str], usual: str) -> tuple[str, ...]:
    def ordinal(python: str) -> int:
        major, rest = minor(python)
        return major * 100 + rest

    return tuple(sorted(pythons, key=lambda each: abs(ordinal(each) - ordinal(usual))))


class Request(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    tensorflow: str
    python: str
    keras: str | None = None
    tf_keras: str | None = None
    """Installs tf-keras and sets TF_USE_LEGACY_KERAS=1."""
    pins: tuple[str, ...] = ()
    """Further `name==version` requirements."""
    overrides: tuple[str, ...] = ()
    """Requirements that replace what packages ask for, where that is gone from the index."""
    device: Device = "cpu"

    @property
    def keras_pins(self) -> dict[str, str]:
        """The versions of `keras` and `tf-keras`, where they are named."""
        named = {"keras": self.keras, "tf-keras": self.tf_keras}
        return {name: version for name, version in named.items() if version}

    @property
    def id(self) -> str:
        pins = [pin.removeprefix("tensorflow-").replace("==", "") for pin in self.pins]
        parts = [
            f"tf{self.tensorflow}",
            self.keras and f"keras{self.keras}",
            self.tf_keras and f"tfkeras{self.tf_keras}",
            *(pins if len(pins) <= 2 else [f"pins{fingerprint(*sorted(self.pins))[:6]}"]),
            f"py{self.python}",
            self.device == "gpu" and "gpu",
        ]
        return "-".join(part for part in parts if part)


class Versions(msgspec.Struct, frozen=True):
    """How a stack appears in the record and in JSON output."""

    id: str
    python: str
    tensorflow: str
    keras: str
    device: Device


@dataclass(frozen=True, eq=False)
class Stack:
    request: Request
    lock: Lock
    axis: Axis | None = None
    """What this stack varies in the matrix. None for a stack outside it."""
    default: bool = False
    """Whether `matrix` runs it when no stack is named."""
    interpreter: Path | None = None
    """A Python that is already installed, used instead of building the lock."""
    unpinned: Mapping[str, str] = field(default_factory=dict)
    """The packages that a user's file brings and leaves open, each with its requirement."""

    @cached_property
    def id(self) -> str:
        return self.request.id

    @cached_property
    def versions(self) -> Versions:
        lock = self.lock
        return Versions(
            self.id, lock.python, lock.tensorflow.version, lock.keras, self.request.device
        )

    @cached_property
    def flavour(self) -> Flavour:
        """Which Keras the stack is about. Keras 2.6 to 2.15 count as bundled: TF pins them."""
        if self.request.tf_keras:
            return "tf-keras"
        pin = self.lock.pins.get("keras") or self.lock.pins.get("keras-nightly")
        if pin and minor(pin.version) >= (3, 0):
            return "keras3"
        return "standalone" if pin and minor(pin.version) < (2, 5) else "bundled"

    @property
    def variables(self) -> dict[str, str]:
        """The environment variables that are part of the stack."""
        variables = {"TF_USE_LEGACY_KERAS": "1"} if self.request.tf_keras else {}
        if self.request.device == "gpu":
            return variables | {"TF_FORCE_GPU_ALLOW_GROWTH": "true"}
        return variables | {"CUDA_VISIBLE_DEVICES": "-1"}

    def on_cpu(self) -> "Stack":
        """The same packages, for work that needs no card and so can be done on any machine."""
        return replace(self, request=msgspec.structs.replace(self.request, device="cpu"))

    def version_of(self, name: str) -> str | None:
        """The version of `python`, `tensorflow`, `keras` or any package; None if it is absent."""
        if name in PARTS:
            return str(getattr(self.versions, name)).removesuffix("-tf")
        pin = self.lock.pins.get(name)
        return pin.version if pin else None

    def release_of(self, name: str) -> tuple[int, ...]:
        """The minor of `version_of`, which is 0.0 for a package that is absent."""
        if name not in self._releases:
            self._releases[name] = minor(self.version_of(name) or "0")
        return self._releases[name]

    @cached_property
    def _releases(self) -> dict[str, tuple[int, ...]]:
        return {}

    def __str__(self) -> str:
        versions = self.versions
        keras = {"tf-keras": "tf-keras", "standalone": "standalone Keras"}.get(
            self.flavour, "Keras"
        )
        parts = [f"TensorFlow {versions.tensorflow}", f"{keras} {versions.keras}"]
        parts += [pin.replace("==", " ") for pin in self.request.pins[:2]]
        return ", ".join([*parts, f"Python {versions.python}", versions.device.upper()])
