"""A lock: one Python and exact packages, stored as a requirements file that pip can install."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from tfrepro.errors import BadInput
from tfrepro.stacks.releases import minor_name
from tfrepro.storage import fingerprint

TENSORFLOW_DISTRIBUTIONS = ("tensorflow", "tensorflow-cpu", "tf-nightly", "tf-nightly-cpu")

_NOTE = re.compile(r"# ([a-z-]+): (\S+)")


class Pin(NamedTuple):
    """One package. `hashes` is the rest of its line: `--hash=sha256:...` options, or nothing."""

    name: str
    version: str
    hashes: str = ""

    def __str__(self) -> str:
        return f"{self.name}=={self.version} {self.hashes}".rstrip()

    @classmethod
    def parse(cls, line: str) -> "Pin":
        requirement, _, hashes = line.partition(" ")
        name, _, version = requirement.partition("==")
        if not version:
            raise ValueError(f"{requirement!r} is not name==version")
        return cls(name, version, hashes.strip())


@dataclass(frozen=True)
class Lock:
    python: str
    pins: dict[str, Pin]
    as_of: str = ""
    """The date after which uploads were ignored."""
    keras: str = ""
    """The version of Keras that the smoke test trained with; a bundled Keras has no pin."""
    megabytes: int = 0
    """The installed size."""
    overrides: tuple[str, ...] = ()
    """The pins that stand although another package of the lock excludes them."""
    remarks: tuple[str, ...] = ()
    """What the user is told whenever the lock is used, such as those conflicts."""

    @cached_property
    def requirements(self) -> str:
        return "".join(f"{pin}\n" for _, pin in sorted(self.pins.items()))

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(self.python, self.requirements)

    @property
    def python_minor(self) -> str:
        return minor_name(self.python)

    @property
    def tensorflow(self) -> Pin:
        return next(self.pins[name] for name in TENSORFLOW_DISTRIBUTIONS if name in self.pins)

    def with_pins(self, pins: Iterable[Pin]) -> "Lock":
        """This lock with some packages added or replaced, whatever the others require."""
        changed = {
            pin.name: pin
            for pin in pins
            if pin.name not in self.pins or self.pins[pin.name].version != pin.version
        }
        return replace(self, pins=self.pins | changed) if changed else self

    def __str__(self) -> str:
        more = [f"# override: {line}\n" for line in self.overrides]
        more += [f"# remark: {line}\n" for line in self.remarks]
        return (
            f"# python: {self.python}\n# keras: {self.keras}\n"
            f"# as-of: {self.as_of}\n# megabytes: {self.megabytes}\n"
            f"{''.join(more)}{self.requirements}"
        )


def parse_lock(text: str) -> Lock:
    """Raises ValueError, saying what is wrong."""
    lines = text.splitlines()
    notes = {note[1]: note[2] for line in lines if (note := _NOTE.match(line))}
    for name in ("python", "megabytes"):
        if name not in notes:
            raise ValueError(f"the lock has no '# {name}:' line")
    parsed = (Pin.parse(line) for line in lines if line and not line.startswith("#"))
    pins = {pin.name: pin for pin in parsed}
    if pins.keys().isdisjoint(TENSORFLOW_DISTRIBUTIONS):
        raise ValueError("the lock has no TensorFlow")
    minor_name(notes["python"])  # refuses what is no version
    size = int(notes["megabytes"])
    overrides, remarks = (
        tuple(line.removeprefix(mark) for line in lines if line.startswith(mark))
        for mark in ("# override: ", "# remark: ")
    )
    as_of, keras = notes.get("as-of", ""), notes.get("keras", "")
    return Lock(notes["python"], pins, as_of, keras, size, overrides, remarks)


def read_lock(path: Path) -> Lock:
    try:
        return parse_lock(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise BadInput(f"{path}: {error}") from None
