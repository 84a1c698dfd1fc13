"""The cache's environments, each named after the content of its lock."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tfrepro.environments import host, seals, slots
from tfrepro.errors import BadInput
from tfrepro.stacks.lock import Lock, read_lock
from tfrepro.storage import cache, fingerprint

_SLOT = re.compile(r"[a-z-]+-\d[^@]*-py[\d.]+-[0-9a-f]{4}_[0-9a-f]{16}")


def slot_of(lock: Lock) -> Path:
    return cache("envs") / f"{_family(lock)}_{lock.fingerprint}"


def is_built(lock: Lock) -> bool:
    return slots.is_built(slot_of(lock))


def is_usable(lock: Lock) -> bool:
    """Whether the environment and its interpreter are both as they were built."""
    interpreter = cache("pythons") / lock.python
    shares_one = (slot_of(lock) / "pyvenv.cfg").exists()
    return slots.is_usable(slot_of(lock)) and (not shares_one or slots.is_usable(interpreter))


@contextmanager
def use(lock: Lock) -> Iterator[Path]:
    """The environment's folder, built if missing or damaged, and safe from `remove` meanwhile."""
    host.require_supported_platform()
    import fcntl  # absent on Windows, which must get as far as the line above

    slot = slot_of(lock)
    with _claim_file(slot).open("a") as claim:
        fcntl.flock(claim, fcntl.LOCK_SH)
        if not is_usable(lock):
            from tfrepro.environments import interpreters  # rattler is slow to import
            from tfrepro.environments.build import build

            if (slot / "pyvenv.cfg").exists():
                interpreters.shared(lock.python)
            # One guard for the family: a second member waits and links, and downloads nothing.
            with slots.guard(_family(lock)):
                anew = slot.is_symlink()
                slots.fill(
                    slot, lambda to: build(lock, to, _closest_sibling(lock), _relatives(lock), anew)
                )
        yield slot


def all_slots() -> list[Path]:
    """Built environments, and those of which a killed build left something."""
    folder = cache("envs")
    names = {path.name.partition("@")[0] for path in folder.iterdir()}
    return sorted(folder / name for name in names if _SLOT.fullmatch(name))


def family_slots(lock: Lock) -> list[Path]:
    """The environments that share this lock's Python and TensorFlow files."""
    return [slot for slot in all_slots() if slot.name.startswith(f"{_family(lock)}_")]


def remove(slot: Path) -> bool:
    """Delete an environment, unless a process is using it."""
    import fcntl

    with _claim_file(slot).open("a") as claim:
        try:
            fcntl.flock(claim, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        with slots.guard(slot.name.rpartition("_")[0]):
            slots.clear(slot)
    return True


def megabytes(folder: Path) -> int:
    """The size of a folder's files, each counted once however often it is linked."""
    files = (path.lstat() for path in folder.resolve().rglob("*"))
    return sum({file.st_ino: file.st_size for file in files}.values()) // 1_000_000


def _family(lock: Lock) -> str:
    return f"{_release(lock)}-py{lock.python}-{fingerprint(lock.tensorflow.hashes)[:4]}"


def _release(lock: Lock) -> str:
    return f"{lock.tensorflow.name}-{lock.tensorflow.version}"


def _relatives(lock: Lock) -> list[Path]:
    same = (slot for slot in all_slots() if slot.name.startswith(f"{_release(lock)}-py"))
    return list(filter(slots.is_built, same))


def _claim_file(slot: Path) -> Path:
    return cache("guards") / f"{slot.name}.claim"


def _closest_sibling(lock: Lock) -> Path | None:
    distances = {}
    for slot in filter(slots.is_built, family_slots(lock)):
        try:
            pins = read_lock(slot / seals.LOCK_FILE).pins
        except (BadInput, OSError):
            continue  # a damaged environment is no source for another
        distances[slot] = len(set(pins.values()) ^ set(lock.pins.values()))
    return next(filter(slots.is_usable, sorted(distances, key=distances.__getitem__)), None)
