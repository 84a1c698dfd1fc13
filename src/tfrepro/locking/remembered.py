"""Locks outside the matrix, made once and then kept in the cache."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from tfrepro.environments.settings import indexes_fingerprint
from tfrepro.stacks.lock import Lock, parse_lock
from tfrepro.stacks.reading import Reading
from tfrepro.stacks.spec import from_versions
from tfrepro.stacks.stack import Request, Stack
from tfrepro.storage import cache, fingerprint, write_atomically

_INDEXES = "# indexes: "


def stack_for(wanted: Stack | Request, matrix: Sequence[Stack]) -> Stack:
    if isinstance(wanted, Stack):
        return wanted

    def lock() -> Lock:
        from tfrepro.locking.requests import lock_request  # slow to import; a rerun does without

        return lock_request(wanted, matrix)

    return Stack(wanted, remembered(wanted.id, repr(wanted), lock))


def release_for(reading: Reading, matrix: Sequence[Stack]) -> Stack:
    """The stack of the reading's TensorFlow and Python, over which its other pins go."""
    request = reading.stack
    if isinstance(request, Stack):
        return request
    bare = {"tensorflow": request.tensorflow, "python": request.python}
    bare |= {"tf-keras": request.tf_keras} if request.tf_keras else {}
    return stack_for(from_versions(bare, request.device, matrix), matrix)


def remembered(name: str, key: str, make: Callable[[], Lock]) -> Lock:
    """One is made again if it is damaged, or came from other indexes, which may have namesakes."""
    path = cache("locks") / f"{name}-{fingerprint(key)}.txt"

    def sealed(lock: Lock) -> str:
        return f"{_INDEXES}{fingerprint(indexes_fingerprint(), str(lock))}\n{lock}"

    with suppress(FileNotFoundError, ValueError):
        lock = parse_lock(text := path.read_text(encoding="utf-8"))
        if text == sealed(lock) or not text.startswith(_INDEXES):
            return lock
    lock = make()
    write_atomically(path, sealed(lock))
    return lock
