"""Python interpreters, from conda-forge."""

import asyncio
from collections.abc import Coroutine
from functools import cache as memoize
from pathlib import Path
from typing import Any, TypeVar

import rattler

from tfrepro.environments import settings, slots
from tfrepro.environments.slimming import slim_interpreter
from tfrepro.errors import CouldNotTest
from tfrepro.storage import cache

T = TypeVar("T")


@memoize
def full_version(python: str) -> str:
    """The newest patch release of `3.11`; `3.11.4` itself if the channel has it."""
    records = _wait(_solve(f"python {python}.*"), python)
    return next(str(record.version) for record in records if record.name.normalized == "python")


def shared(python: str) -> Path:
    """The executable of an interpreter that virtual environments share."""
    slot = cache("pythons") / python
    if not slots.is_built(slot):
        with slots.guard(f"python-{python}"):
            slots.fill(slot, lambda prefix: install(python, prefix))
    return slot / "bin" / "python"


def install(python: str, prefix: Path, *extras: str) -> None:
    async def work() -> None:
        records = await _solve(f"python =={python}", *extras)
        await rattler.install(
            records, prefix, cache_dir=cache("conda", "packages"), show_progress=False
        )

    _wait(work(), python)
    slim_interpreter(prefix)


async def _solve(*specs: str) -> list[rattler.RepoDataRecord]:
    return await rattler.solve(
        [settings.conda_channel()],
        specs,
        gateway=rattler.Gateway(cache_dir=cache("conda", "index")),
        virtual_packages=rattler.VirtualPackage.detect(),
        # The channel also calls PyPy's builds "python".
        constraints=[f"{other} <0a0" for other in ("pypy3.6", "pypy3.7", "pypy3.8", "pypy3.9")],
    )


def _wait(work: Coroutine[Any, Any, T], python: str) -> T:
    try:
        return asyncio.run(work)
    except Exception as error:  # rattler's exceptions share no base class
        reason = settings.without_credentials(" ".join(str(error).split()))
        raise CouldNotTest(f"could not get Python {python} from conda-forge: {reason}") from error
