"""Folders in the cache that are either complete or absent.

A Python installation cannot be moved, so it is built under a unique name and then published by
a symbolic link. A build that was killed leaves no link, and the next build clears what it left.
"""

import os
import shutil
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock

from tfrepro.environments import seals
from tfrepro.storage import cache


def is_built(slot: Path) -> bool:
    return slot.is_symlink() and (slot / "bin" / "python").exists()


def is_usable(slot: Path) -> bool:
    """Built, and not changed since. That takes a look at every file."""
    return is_built(slot) and seals.is_intact(slot)


def guard(name: str) -> FileLock:
    """A lock between processes that share the cache. It dies with its holder."""
    return FileLock(cache("guards") / name)


def fill(slot: Path, build: Callable[[Path], None]) -> None:
    """Build into the slot, unless another process has. The caller holds a guard for it."""
    if is_usable(slot):
        return
    clear(slot)
    folder = slot.with_name(f"{slot.name}@{os.urandom(3).hex()}")
    try:
        build(folder)
        seals.seal(folder)
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    slot.symlink_to(folder.name)


def clear(slot: Path) -> None:
    """The cache may be a folder with other things in it, so only what `fill` makes is deleted."""
    pattern = f"{slot.name}@{'[0-9a-f]' * 6}"
    if slot.is_symlink() and slot.readlink().match(pattern):
        slot.unlink()
    for folder in slot.parent.glob(pattern):
        shutil.rmtree(folder, ignore_errors=True)
