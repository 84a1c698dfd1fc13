"""Changes as a patch that `git apply` and `patch -p1` take."""

import difflib
import io
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from tfrepro.fix.changes import Change

_NEEDS_QUOTES = re.compile(rb'[\x00-\x1f"\\\x7f-\xff]')


def folder_of(changes: Sequence[Change]) -> Path:
    """The one in which the patch applies: git takes no path that leaves it, or crosses a link."""
    folders = (each.file.resolve().parent for each in changes)
    return Path(os.path.commonpath([Path.cwd().resolve(), *folders]))


def patch(changes: Sequence[Change]) -> bytes:
    folder = folder_of(changes)
    return b"".join(line for change in changes for line in _lines(change, folder))


def _lines(change: Change, folder: Path) -> Iterator[bytes]:
    # Without a `diff --git` line, git reads paths from the working folder and not from the top.
    path = os.fsencode(change.file.resolve().relative_to(folder).as_posix())
    old, new = (io.BytesIO(each).readlines() for each in (change.old, change.new))
    for line in difflib.diff_bytes(
        difflib.unified_diff, old, new, _name(b"a/" + path), _name(b"b/" + path)
    ):
        yield line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"


def _name(path: bytes) -> bytes:
    if _NEEDS_QUOTES.search(path):
        return b'"%b"' % _NEEDS_QUOTES.sub(lambda each: b"\\%03o" % each[0][0], path)
    return path + b"\t" * (b" " in path)
