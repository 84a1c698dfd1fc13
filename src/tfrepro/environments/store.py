"""The cache's environments, each named after the content of its lock."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tfrepro.environments import host, slots
from tfrepro.errors import BadInput
from tfrepro.stacks.lock import Lock, read_lock
from tfrepro.storage import cache, fingerprint


def slot_of(lock: Lock) -> Path:
    return cache("envs") / f"{_family(lock)}_{lock.fingerprint}"


def is_built(lock: Lock) -> bool:
    return slots.is_built(slot_of(lock))


@contextmanager
def use(lock: Lock) -> Iterator[Path]:
    """The environment's folder, built if need be, and safe from `remove` while in use."""
    host.require_supported_platform()
    import fcntl  # absent on Windows, which must get as far as the line above

    slot = slot_of(lock)
    with _claim_file(slot).open("a") as claim:
        fcntl.flock(claim, fcntl.LOCK_SH)
        if not slots.is_built(slot):
            from tfrepro.environments.build import build  # rattler is slow to import

            # One guard for the family: a second member waits and links, and downloads nothing.
            with slots.guard(_family(lock)):
                slots.fill(
                    slot, lambda to: build(lock, to, _closest_sibling(lock), _relatives(lock))
                )
        yield slot


def all_slots() -> list[Path]:
    """Built environments, and those of which a killed build left something."""
    folder = cache("envs")
    return sorted({folder / path.name.partition("@")[0] for path in folder.iterdir()})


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
            pins = read_lock(slot / slots.LOCK_FILE).pins
        except (BadInput, OSError):
            continue  # a damaged environment is no source for another
        distances[slot] = len(set(pins.values()) ^ set(lock.pins.values()))
    return min(distances, key=distances.__getitem__, default=None)
