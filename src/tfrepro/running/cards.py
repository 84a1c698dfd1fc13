"""GPUs, each held by one script at a time among all the processes that share the cache."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from filelock import Timeout

from tfrepro.environments import host, slots
from tfrepro.storage import fingerprint


@contextmanager
def free_card() -> Iterator[str]:
    while True:
        for card in host.gpus():
            guard = slots.guard(f"gpu-{fingerprint(card)}")
            try:
                held = guard.acquire(blocking=False)
            except Timeout:
                continue
            with held:
                yield card
            return
        time.sleep(0.1)
