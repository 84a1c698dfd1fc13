"""The user's files, and the copy of them in which a command runs.

The copy keeps every absolute path under a new root, so `../common` means what it did.
"""
# ruff: noqa: PTH100, PTH110, PTH113, PTH208  (unlike pathlib, os.path takes any argument)

import hashlib
import os
import re
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

from tfrepro.errors import BadInput
from tfrepro.stacks.reading import ENVIRONMENT_MARKS
from tfrepro.storage import cache, fingerprint
from tfrepro.trials.command import Command

MAX_BYTES = 2_000_000_000
MAX_FILES = 100_000

_SKIPPED = {
    *(".git", ".hg", ".svn", ".nox", ".tox", "node_modules"),
    *("__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache"),
}


class _Entry(NamedTuple):
    kind: Literal["folder", "file", "linked", "symlink"]
    size: int = 0


@dataclass(frozen=True)
class Copy:
    root: Path
    project: "Project"

    @property
    def folder(self) -> Path:
        """The working folder."""
        return Path(self.place(str(self.project.folder)))

    def place(self, path: str) -> str:
        return f"{self.root}{path}"

    def redirect(self, text: str) -> str:
        """An argument or a variable, with absolute paths into the project turned to the copy."""

        def turned(found: re.Match[str]) -> str:
            path = os.path.realpath(found[0])
            slash = "/" if found[0].endswith("/") else ""
            return self.place(path) + slash if self.project.holds(path) else found[0]

        return re.sub(r"(?<![^=:,])/(?!/)[^:,]*", turned, text)


class Project:
    """The working folder, the script's folder and whatever else was named, listed once."""

    def __init__(
        self, command: Command, copied: Sequence[str] = (), linked: Sequence[str] = ()
    ) -> None:
        self.folder = Path.cwd()
        self._entries: dict[str, _Entry] = {str(self.folder): _Entry("folder")}
        self._trees: list[Path] = []
        self._bytes = self._files = 0
        self._cache = str(cache().resolve())
        self._linked = {str(_existing(path, "--link")) for path in linked}
        for path in self._linked:
            self._add(path, linked=True)
        for path in copied:
            self._add_tree(_existing(path, "--copy"))
        folders = [self.folder]
        if command.script:
            folders += [command.script.parent.resolve(), command.script.resolve().parent]
        for folder in dict.fromkeys(folders):
            self._add_folder(folder)
        # An argument such as ../data/x.csv is wanted too, unless a symbolic link leads to it.
        for word in command.argv:
            named = word.rpartition("=")[2].partition("::")[0]
            path = os.path.abspath(named)
            is_relative = named and not named.startswith("/") and os.path.exists(named)
            if is_relative and os.path.realpath(path) == path and not self.holds(path):
                self._add_folder(Path(path))

    def has(self, path: str) -> bool:
        return path in self._entries

    def holds(self, path: str) -> bool:
        """Whether a real, absolute path is in the copy, or would be once it was written."""
        return self.has(path) or any(Path(path).is_relative_to(t) for t in self._trees)

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(
            *(os.fsencode(f"{p}\0{self._content(p)}") for p in sorted(self._entries))
        )

    @contextmanager
    def copy(self) -> Iterator[Copy]:
        with tempfile.TemporaryDirectory(prefix="tfrepro-", ignore_cleanup_errors=True) as name:
            copy = Copy(Path(name).resolve(), self)
            made: set[Path] = set()
            for path, entry in self._entries.items():
                target = Path(copy.place(path))
                if (folder := target if entry.kind == "folder" else target.parent) not in made:
                    folder.mkdir(parents=True, exist_ok=True)
                    made.add(folder)
                if entry.kind == "file":
                    shutil.copy2(path, target)
                elif entry.kind == "linked":
                    target.symlink_to(path)
                elif entry.kind == "symlink":
                    real = os.path.realpath(path)
                    target.symlink_to(copy.place(real) if self.holds(real) else real)
            yield copy

    def _add_folder(self, path: Path) -> None:
        """A home or temporary folder is no project: only the files directly in it are taken."""
        shared = (Path.home().resolve(), Path(tempfile.gettempdir()).resolve())
        if not any(place.is_relative_to(path) for place in shared):
            return self._add_tree(path)
        for child in path.iterdir():
            if not child.name.startswith(".") and os.path.isfile(child):
                self._add(str(child), linked=False)

    def _add_tree(self, path: Path) -> None:
        self._trees.append(path)
        self._add(str(path), linked=False)

    def _add(self, top: str, linked: bool) -> None:
        """Linked data is linked file by file, so that a file written beside it is in the copy."""
        if linked:
            self._trees.append(Path(top))
        waiting = [top]
        while waiting:
            path = Path(name := waiting.pop())
            if name in self._linked and not linked:
                continue
            if path.is_symlink():
                self._entries.setdefault(name, _Entry("symlink"))
            elif not os.access(name, os.R_OK):
                continue
            elif path.is_dir():
                children = os.listdir(name)
                if name == top or not self._is_skipped(path, children):
                    self._entries[name] = _Entry("folder")
                    waiting += (str(path / child) for child in children)
            elif path.is_file() and name not in self._entries:
                self._entries[name] = _Entry("linked") if linked else self._counted(path)

    def _is_skipped(self, folder: Path, children: Iterable[str]) -> bool:
        is_environment = any(child in ENVIRONMENT_MARKS for child in children)
        return is_environment or folder.name in _SKIPPED or str(folder) == self._cache

    def _counted(self, path: Path) -> _Entry:
        entry = _Entry("file", path.stat().st_size)
        self._bytes += entry.size
        self._files += 1
        if self._bytes > MAX_BYTES or self._files > MAX_FILES:
            weights: Counter[str] = Counter()
            for name, (_, size) in [*self._entries.items(), (str(path), entry)]:
                top = re.match(r"(\.\./)*[^/]+", os.path.relpath(name, self.folder))
                weights[top[0] if top else name] += size if self._bytes > MAX_BYTES else 1
            raise BadInput(
                f"the project is over {MAX_BYTES / 1e9:g} GB or {MAX_FILES:,} files, too much to "
                f"copy for each run: link the data, as in --link {weights.most_common(1)[0][0]}"
            )
        return entry

    def _content(self, name: str) -> str:
        path = Path(name)
        match self._entries[name].kind:
            case "file":
                with path.open("rb") as stream:
                    return hashlib.file_digest(stream, "sha256").hexdigest()
            case "linked":
                status = path.stat()
                return f"{status.st_size} {status.st_mtime_ns}"
        return os.path.realpath(path)


def _existing(path: str, option: str) -> Path:
    if not Path(path).exists():
        raise BadInput(f"{option} {path}: there is no such file or folder")
    return Path(path).resolve()
