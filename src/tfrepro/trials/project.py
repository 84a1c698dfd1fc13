"""The user's files, and the copy of them in which a command runs.

The copy keeps every absolute path under a new root, so `../common` means what it did.
"""
# ruff: noqa: PTH110, PTH112, PTH113, PTH114, PTH207, PTH208  (unlike pathlib, os.path takes any argument)

import glob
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
from tfrepro.scratch import scratch
from tfrepro.stacks.reading import ENVIRONMENT_MARKS
from tfrepro.storage import cache, fingerprint
from tfrepro.trials.arguments import existing_part, mentions
from tfrepro.trials.command import Command

MAX_BYTES = 2_000_000_000
MAX_FILES = 100_000

_SYSTEM = re.compile(r"/(dev|proc|sys|run|usr|etc|s?bin|lib(64)?)(/|$)")
_NOT_SYSTEM = ("/dev/shm/", "/run/media/", "/usr/src/")
_SKIPPED = {
    *(".git", ".hg", ".svn", ".nox", ".tox", "node_modules"),
    *("__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache"),
}


class _Entry(NamedTuple):
    kind: Literal["folder", "file", "linked", "symlink", "way"]
    """A way is a folder that is made only so that a path leads through it."""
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

    def redirect(self, word: str) -> str:
        """An argument or a variable, with the absolute paths that the copy has turned to it."""
        for start, path in reversed(list(mentions(word))):
            if path.startswith("/") and self.project.takes(path):
                word = word[:start] + self.place(word[start:])
        return word


class Project:
    """The working folder, the script's folder and all that they or the command lead to."""

    def __init__(
        self,
        command: Command,
        copied: Sequence[str] = (),
        linked: Sequence[str] = (),
        values: Iterable[str] = (),
    ) -> None:
        """`values` are those of the command's variables."""
        self.folder = Path.cwd()
        self.outside: list[str] = []
        """The absolute paths beyond the project of which the command gets a copy."""
        self._entries: dict[str, _Entry] = {str(self.folder): _Entry("folder")}
        self._trees: list[Path] = []
        self._links: list[str] = []
        self._taken: set[str] = set()
        self._bytes = self._files = 0
        self._cache = str(cache().resolve())
        self._linked = {self._reach(_existing(path, "--link")) for path in linked}
        for path in self._linked:
            self._trees.append(Path(path))
            self._add(path, linked=True)
        for path in copied:
            self._add_tree(Path(self._reach(_existing(path, "--copy"))))
        self._script = command.script
        folders = [self.folder]
        if command.script:
            folders += [command.script.parent.resolve(), command.script.resolve().parent]
        for folder in dict.fromkeys(folders):
            self._add_folder(folder)
        self._follow_links()
        for word in (*command.argv, *values):
            for _, path in mentions(word):
                self._add_named(path, is_code=word == command.code)
        self._follow_links()

    @property
    def code_paths(self) -> list[str]:
        """The working folder and the script. A home or temporary folder is no project."""
        script = self._script
        named = [str(script)] if script and script.suffix in (".py", "") else []
        return [*([] if is_shared(self.folder) else ["."]), *named] or [
            str(path) for path in self.folder.glob("*.py")
        ]

    def takes(self, path: str) -> bool:
        """Whether an absolute path, as an argument spells it, means the copy's."""
        return path in self._taken or self.holds(os.path.realpath(path))

    def has(self, path: str) -> bool:
        return path in self._entries and self._entries[path].kind != "way"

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
        with scratch() as root:
            copy = Copy(root, self)
            made: set[Path] = set()
            for path, entry in self._entries.items():
                target = Path(copy.place(path))
                if (
                    folder := target if entry.kind in ("folder", "way") else target.parent
                ) not in made:
                    folder.mkdir(parents=True, exist_ok=True)
                    made.add(folder)
                if entry.kind == "file":
                    shutil.copy2(path, target)
                elif entry.kind == "linked":
                    target.symlink_to(path)
                elif entry.kind == "symlink":
                    real = os.path.realpath(path)
                    stays = _is_the_systems(real) and not self.holds(real)
                    target.symlink_to(real if stays else copy.place(real))
            yield copy

    def _add_named(self, path: str, is_code: bool) -> None:
        """What an argument names. A checkpoint's prefix or a pattern names several files."""
        real = os.path.realpath(path)
        if self.holds(real):
            self._reach(path)
            return
        is_absolute = path.startswith("/")
        if _is_the_systems(real) or (is_absolute and (is_code or is_shared(Path(real)))):
            return
        patterns = (glob.escape(real) + "[.-]*", real)
        found = [real] if os.path.exists(real) else [f for p in patterns for f in glob.glob(p)]
        # Beyond the project, a new file or an empty folder is how a command hands out a result.
        if is_absolute and not any(map(_has_content, found)):
            return
        self._add_way_to(self._reach(path))
        for each in found:
            self._add_folder(Path(each))
        if is_absolute:
            self._taken.add(path)
            self.outside.append(path)

    def _follow_links(self) -> None:
        """What a link leads to is copied as well, or a command could change it."""
        while self._links:
            real = os.path.realpath(self._links.pop())
            if self.holds(real) or _is_the_systems(real):
                continue
            self._add_way_to(real)
            if os.path.isfile(real) or (os.path.isdir(real) and not self._is_skipped(Path(real))):
                self._add_folder(Path(real))

    def _reach(self, path: str) -> str:
        """The real path. The folders and links on the way are listed, so the copy has that way."""
        spelled = self.folder / path
        for step in (*reversed(spelled.parents), spelled):
            place = os.path.normpath(Path(os.path.realpath(step.parent), step.name))
            if os.path.islink(place):
                self._entries.setdefault(place, _Entry("symlink"))
            elif step != spelled and os.path.isdir(place):
                self._entries.setdefault(place, _Entry("way"))
        return os.path.realpath(spelled)

    def _add_way_to(self, real: str) -> None:
        self._entries.setdefault(existing_part(str(Path(real).parent)), _Entry("way"))

    def _add_folder(self, path: Path) -> None:
        """A home or temporary folder is no project: only the files directly in it are taken."""
        if not is_shared(path):
            return self._add_tree(path)
        for child in path.iterdir():
            if not child.name.startswith(".") and os.path.isfile(child):
                self._add(str(child), linked=False)

    def _add_tree(self, path: Path) -> None:
        self._trees.append(path)
        self._add(str(path), linked=False)

    def _add(self, top: str, linked: bool) -> None:
        """Linked data is linked file by file, so that a file written beside it is in the copy."""
        waiting = [top]
        while waiting:
            path = Path(name := waiting.pop())
            if name in self._linked and not linked:
                continue
            if path.is_symlink():
                self._entries.setdefault(name, _Entry("linked" if linked else "symlink"))
                self._links += [] if linked else [name]
            elif not os.access(name, os.R_OK):
                continue
            elif path.is_dir():
                if name == top or not self._is_skipped(path):
                    self._entries[name] = _Entry("folder")
                    waiting += (str(path / child) for child in os.listdir(name))
            elif path.is_file() and name not in self._entries:
                self._entries[name] = _Entry("linked") if linked else self._counted(path)

    def _is_skipped(self, folder: Path) -> bool:
        marked = any(os.path.exists(folder / mark) for mark in (*ENVIRONMENT_MARKS, "CACHEDIR.TAG"))
        return marked or folder.name in _SKIPPED or str(folder) == self._cache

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
                status = path.stat() if path.exists() else path.lstat()
                return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
        return os.path.realpath(path)


def _is_the_systems(real: str) -> bool:
    """Devices, sockets, programs and libraries, which work only where they are."""
    special = os.path.exists(real) and not (os.path.isfile(real) or os.path.isdir(real))
    return special or real == "/" or bool(_SYSTEM.match(real) and not real.startswith(_NOT_SYSTEM))


def is_shared(folder: Path) -> bool:
    """Whether it is the home or the temporary folder, or holds one."""
    places = (Path.home(), Path(tempfile.gettempdir()))
    return any(place.resolve().is_relative_to(folder) for place in places)


def _has_content(path: str) -> bool:
    return bool(os.listdir(path) if os.path.isdir(path) else Path(path).stat().st_size)


def _existing(path: str, option: str) -> str:
    if not Path(path).exists():
        raise BadInput(f"{option} {path}: there is no such file or folder")
    return path
