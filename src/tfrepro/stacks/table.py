"""The matrix's stacks: `stacks.toml` and the locks beside it."""

from collections import Counter
from pathlib import Path

import msgspec
from packaging.version import Version

from tfrepro.documents import read_toml
from tfrepro.errors import BadInput
from tfrepro.stacks.lock import read_lock
from tfrepro.stacks.stack import Axis, Request, Stack


class Entry(Request, frozen=True, kw_only=True):
    axis: Axis
    default: bool = False

    def __post_init__(self) -> None:
        for version in filter(None, (self.tensorflow, self.python, self.keras, self.tf_keras)):
            Version(version)


class _Table(msgspec.Struct, forbid_unknown_fields=True):
    stack: list[Entry]


def read_entries(folder: Path) -> list[Entry]:
    path = folder / "stacks.toml"
    entries = read_toml(path, _Table).stack
    for stack_id, count in Counter(entry.id for entry in entries).items():
        if count > 1:
            raise BadInput(f"{path}: {stack_id} is listed {count} times")
    return entries


def lock_path(folder: Path, stack_id: str) -> Path:
    return folder / "locks" / f"{stack_id}.txt"


def read_stacks(folder: Path, *, locked_only: bool = False) -> list[Stack]:
    """Every stack, oldest first."""
    stacks = []
    for entry in read_entries(folder):
        path = lock_path(folder, entry.id)
        if path.exists():
            stacks.append(Stack(entry, read_lock(path), entry.axis, entry.default))
        elif not locked_only:
            raise BadInput(f"{entry.id} has no lock at {path}: run `nox -s lock`")
    return sorted(stacks, key=_age)


def _age(stack: Stack) -> list[Version]:
    return [Version(stack.version_of(name) or "0") for name in ("tensorflow", "keras", "python")]
