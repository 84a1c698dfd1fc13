"""Python interpreters, from conda-forge."""

import asyncio
import os
from collections.abc import Coroutine
from contextlib import AbstractContextManager, nullcontext
from functools import cache as memoize
from pathlib import Path
from typing import Any, TypeVar

import rattler

from tfrepro.environments import settings, slots
from tfrepro.environments.slimming import slim_interpreter
from tfrepro.errors import CouldNotTest
from tfrepro.scratch import scratch
from tfrepro.secrets import has_secret_path, masked
from tfrepro.storage import cache, tool_cache

T = TypeVar("T")


@memoize
def full_version(python: str) -> str:
    """The newest patch release of `3.11`; `3.11.4` itself if the channel has it."""
    with _downloads() as folder:
        records = _wait(_solve(folder, f"python {python}.*"), python)
    return next(str(record.version) for record in records if record.name.normalized == "python")


def shared(python: str) -> Path:
    """The executable of an interpreter that virtual environments share."""
    slot = cache("pythons") / python
    if not slots.is_usable(slot):
        damaged = slot.is_symlink()
        with slots.guard(f"python-{python}"):
            slots.fill(slot, lambda prefix: install(python, prefix, anew=damaged))
    return slot / "bin" / "python"


def install(python: str, prefix: Path, *extras: str, anew: bool = False) -> None:
    """`anew` downloads it again, since an edit may have reached the cache's linked files."""

    async def work(folder: Path) -> None:
        records = await _solve(folder, f"python =={python}", *extras)
        await rattler.install(records, prefix, cache_dir=folder / "packages", show_progress=False)

    with _downloads(anew) as folder:
        _wait(work(folder), python)
    for record in prefix.glob("conda-meta/*.json"):  # each has the URL that it came from
        record.write_text(masked(record.read_text(encoding="utf-8")), encoding="utf-8")
    slim_interpreter(prefix)


def _downloads(anew: bool = False) -> AbstractContextManager[Path]:
    """rattler keeps the channel's URL beside what it downloads, so a secret one is not kept."""
    channel = settings.conda_channel()
    secret = "@" in channel or has_secret_path(channel)
    return scratch() if anew or secret else nullcontext(tool_cache("conda"))


async def _solve(folder: Path, *specs: str) -> list[rattler.RepoDataRecord]:
    if bundle := settings.certificates():
        os.environ["SSL_CERT_FILE"] = bundle  # rattler takes them from nowhere else
    return await rattler.solve(
        [settings.conda_channel()],
        specs,
        gateway=rattler.Gateway(cache_dir=folder / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
        # The channel also calls PyPy's builds "python".
        constraints=[f"{other} <0a0" for other in ("pypy3.6", "pypy3.7", "pypy3.8", "pypy3.9")],
    )


def _wait(work: Coroutine[Any, Any, T], python: str) -> T:
    try:
        return asyncio.run(work)
    except Exception as error:  # rattler's exceptions share no base class
        reason = masked(" ".join(str(error).split()))
        raise CouldNotTest(f"could not get Python {python} from conda-forge: {reason}") from None
