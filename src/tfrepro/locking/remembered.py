"""Locks for stacks outside the matrix, made once and then kept in the cache."""

from collections.abc import Callable
from contextlib import suppress

from tfrepro.errors import BadInput
from tfrepro.stacks.lock import Lock, read_lock
from tfrepro.stacks.stack import Request, Stack
from tfrepro.storage import cache, fingerprint, write_atomically


def stack_for(wanted: Stack | Request) -> Stack:
    if isinstance(wanted, Stack):
        return wanted

    def lock() -> Lock:
        from tfrepro.locking.smoke import lock_request  # slow to import, and a rerun does without

        return lock_request(wanted)

    return Stack(wanted, remembered(wanted.id, repr(wanted), lock))


def remembered(name: str, key: str, make: Callable[[], Lock]) -> Lock:
    path = cache("locks") / f"{name}-{fingerprint(key)}.txt"
    with suppress(FileNotFoundError, BadInput):  # a damaged one is made again
        return read_lock(path)
    lock = make()
    write_atomically(path, str(lock))
    return lock
