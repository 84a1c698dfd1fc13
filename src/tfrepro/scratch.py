"""Temporary folders, which may hold a copy of a user's secrets and so never stay behind.

Each has a file that its maker keeps locked. One whose lock is free has lost its maker.
"""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

_PREFIX = "tfrepro-"
_CLAIM = "tfrepro.claim"


@contextmanager
def scratch() -> Iterator[Path]:
    """An empty folder that only this user can enter."""
    import fcntl  # absent on Windows, where nothing is run

    remove_abandoned()
    top = Path(tempfile.mkdtemp(prefix=_PREFIX)).resolve()
    with (draft := top / "draft").open("w") as claim:
        try:
            fcntl.flock(claim, fcntl.LOCK_EX)
            draft.rename(top / _CLAIM)
            (folder := top / "in").mkdir()
            yield folder
        finally:
            _remove(top)


@cache
def remove_abandoned() -> None:
    """Once in each process: what a run that was killed has left."""
    import fcntl

    for top in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*"):
        with suppress(OSError):  # it is not ours, or it is in use
            if not top.is_symlink() and top.stat().st_uid == os.getuid():
                with (top / _CLAIM).open() as claim:
                    fcntl.flock(claim, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    _remove(top)


def _remove(top: Path) -> None:
    """The claim goes last, so that a removal that is cut short is taken up by the next run."""
    shutil.rmtree(top / "in", ignore_errors=True)
    for folder, inner, _ in os.walk(top):  # a script may have made a folder read-only
        for path in (Path(folder, name) for name in inner):
            if not path.is_symlink():
                with suppress(OSError):
                    path.chmod(0o700)
    shutil.rmtree(top, ignore_errors=True)
