"""The host's side of `guest/tfrepro_trace.py`: the calls that a run makes, file by file."""

import os
import re
import shutil
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from tfrepro.analysis.source import Unreadable, read_source
from tfrepro.analysis.traces import Call, Trace
from tfrepro.errors import CouldNotTest
from tfrepro.running.runner import Runner
from tfrepro.running.server import guest_script
from tfrepro.scratch import scratch
from tfrepro.stacks.stack import Stack
from tfrepro.trials.project import Copy

_GUEST_FILES = ("tfrepro_trace.py", "tfrepro_callees.py", "tfrepro_describe.py")
_INSTALLED = re.compile(r".*/(?:site|dist)-packages/(.*)")


class _Place(msgspec.Struct):
    file: str


class Tracer:
    def __init__(self) -> None:
        self._own: dict[Path, list[Call]] = defaultdict(list)
        self._others: dict[Path, list[Call]] = defaultdict(list)

    @contextmanager
    def watching(self, copy: Copy) -> Iterator[dict[str, str]]:
        """The variables with which a command that runs in the copy is traced."""
        with scratch() as folder:
            for name in _GUEST_FILES:
                shutil.copy(guest_script(name), folder)
            (file := folder / "calls.jsonl").touch()
            yield {"TFREPRO_TRACE": str(file)}
            for line in dict.fromkeys(file.read_bytes().splitlines()):
                with suppress(msgspec.DecodeError):  # the process was killed halfway through it
                    self._add(line, copy)

    def _add(self, line: bytes, copy: Copy) -> None:
        path = Path(os.path.normpath(msgspec.json.decode(line, type=_Place).file))
        call = msgspec.json.decode(line, type=Call)
        root = next((r for r in (copy.root, copy.root.resolve()) if path.is_relative_to(r)), None)
        if not root:
            self._others[path].append(call)
            return
        original = Path("/", path.relative_to(root))
        # A file that the command wrote has no original.
        if copy.project.holds(os.path.realpath(original)) and original.is_file():
            self._own[original].append(call)

    def trace(self, target: Stack | None) -> Trace:
        """The target may have another version of a package, which no longer makes a call."""
        trace = Trace(dict(self._own))
        folders = _package_folders(target) if target and self._others else []
        for path, calls in self._others.items():
            installed = _INSTALLED.match(str(path))
            there = [folder / installed[1] for folder in folders] if installed else [path]
            lines, kept = _lines(path), "\n".join(line for file in there for line in _lines(file))
            if shared := [c for c in calls if _is_among(lines[c.line - 1 :], kept)]:
                trace.files[path] = shared
                trace.dependencies[path] = (
                    f"site-packages/{installed[1]}" if installed else str(path)
                )
        return trace


def _package_folders(stack: Stack) -> list[Path]:
    with Runner() as runner, suppress(CouldNotTest):
        return list(runner.python(stack).parents[1].glob("lib/python*/*-packages"))
    return []


def _lines(file: Path) -> list[str]:
    try:
        return [line.strip() for line in read_source(file).lines]
    except Unreadable:
        return []


def _is_among(lines: list[str], text: str) -> bool:
    """Whether a text has the first of the lines, with those that it takes to close its brackets."""
    depth = 0
    for count, line in enumerate(lines, 1):
        depth += line.count("(") - line.count(")")
        if depth <= 0 or count == len(lines):
            return "\n".join(["", *lines[:count], ""]) in f"\n{text}\n"
    return False
