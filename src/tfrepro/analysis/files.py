"""The source files under some paths, less those that are ignored or belong to an environment."""

import os
import re
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from tfrepro.analysis.source import SUFFIXES
from tfrepro.errors import BadInput
from tfrepro.stacks.reading import ENVIRONMENT_MARKS

MOST_FILES = 100_000

_NEVER_ENTERED = {".git", ".hg", ".ipynb_checkpoints", "__pycache__", "node_modules"}
_NEVER_ENTERED |= {"site-packages", "dist-packages"}


class Rules:
    """Patterns in the syntax of .gitignore, relative to a folder."""

    def __init__(self, folder: Path, lines: Sequence[str]) -> None:
        from pathspec import GitIgnoreSpec  # slow to import, and many runs need none

        self._prefix = os.path.join(folder, "")  # noqa: PTH118 (it must end in a separator)
        specs = []
        for line in lines:
            with suppress(ValueError, re.error):  # as git passes over a malformed line
                specs.append(GitIgnoreSpec.from_lines([line]))
        self._spec = GitIgnoreSpec([each for spec in specs for each in spec.patterns])

    def verdict(self, path: str) -> bool | None:
        """True if an absolute path matches, False if `!` takes it back, None if no line applies."""
        if not path.startswith(self._prefix):
            return None
        return self._spec.check_file(path.removeprefix(self._prefix)).include


def absolute(path: str | Path) -> Path:
    """With `..` worked out, and links left as the user sees them."""
    return Path(os.path.abspath(path))  # noqa: PTH100


def find_files(paths: Sequence[str], excluded: Rules | None) -> tuple[list[Path], dict[Path, str]]:
    """The files, and the folders that could not be read. A path that is named is never ignored."""
    files: dict[Path, None] = {}
    closed: dict[Path, str] = {}
    for given in paths:
        path = absolute(given)
        if not given or not os.path.exists(path):  # noqa: PTH110 (a link may loop)
            raise BadInput(f"{given!r}: no such file or folder")
        if not path.is_dir() and not (path.is_file() and _is_source(path)):
            raise BadInput(f"{given} is not a Python file, a notebook or a folder")
        for file in _walk(path, excluded, closed) if path.is_dir() else [path]:
            if not (excluded and excluded.verdict(str(file))):
                files[file] = None
            if len(files) > MOST_FILES:
                raise BadInput(f"more than {MOST_FILES:,} source files: name fewer folders")
    return list(files), closed


def _is_source(path: Path) -> bool:
    return path.suffix.lower() in (*SUFFIXES, "")  # a script may have no suffix


def _walk(top: Path, excluded: Rules | None, closed: dict[Path, str]) -> Iterator[Path]:
    """Links are followed last, so that a folder goes by its own name where it has one here."""
    repository = next((each for each in top.parents if (each / ".git").exists()), None)
    pending = deque([(top, _rules_above(top), repository)])
    seen = set(top.resolve().parents)
    tracked = cache(partial(_tracked, closed=closed))
    while pending:
        folder, rules, repository = pending.pop()
        if (real := folder.resolve()) in seen:
            continue
        seen.add(real)
        try:
            entries = {entry.name: entry for entry in os.scandir(folder)}
        except OSError as error:
            closed[folder] = str(error.strerror)
            continue
        if folder != top and any(mark in entries for mark in ENVIRONMENT_MARKS):
            continue
        repository = folder if ".git" in entries else repository
        rules = [*_rules_in(folder), *rules] if ".gitignore" in entries else rules
        for name, entry in sorted(entries.items()):
            is_folder = os.path.isdir(entry) if entry.is_symlink() else entry.is_dir()  # noqa: PTH112
            if name in _NEVER_ENTERED or not (is_folder or _has_source_name(name)):
                continue
            path = entry.path + os.sep * is_folder
            if _ignored(path, rules) and not (repository and entry.path in tracked(repository)):
                continue
            if excluded and excluded.verdict(path):
                continue
            if is_folder:
                add = pending.appendleft if entry.is_symlink() else pending.append
                add((Path(path), rules, repository))
            elif os.path.isfile(entry):  # noqa: PTH113
                yield Path(path)
            elif entry.is_symlink():
                closed[Path(path)] = "it is a link that leads to no file"


def _tracked(repository: Path, closed: dict[Path, str]) -> set[str]:
    """The files that git tracks, whatever .gitignore says, and the folders that hold them."""
    if (repository / ".git").is_dir() and not (repository / ".git" / "index").exists():
        return set()
    import subprocess  # slow to import, and many runs need none

    # A repository's own settings could make git run a program.
    options = ["-c", "core.fsmonitor=false", "-c", "safe.directory=*"]
    try:
        command = ["git", *options, "-C", str(repository), "ls-files", "-z"]
        listing = subprocess.run(command, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        closed[repository / ".gitignore"] = "git could not say which of these files it tracks"
        return set()
    files = [Path(os.fsdecode(name)) for name in listing.split(b"\0")]
    return {str(repository / each) for each in {*files, *(p for f in files for p in f.parents)}}


def _has_source_name(name: str) -> bool:
    # macOS's metadata, and the links by which Emacs locks a file.
    return name.lower().endswith(SUFFIXES) and not name.startswith(("._", ".#"))


def _ignored(path: str, rules: Sequence[Rules]) -> bool:
    """The innermost file that has a say decides."""
    return next((v for each in rules if (v := each.verdict(path)) is not None), False)


def _rules_in(folder: Path) -> list[Rules]:
    file = folder / ".gitignore"
    if not file.is_file():
        return []
    return [Rules(folder, file.read_text("utf-8-sig", errors="replace").splitlines())]


def _rules_above(top: Path) -> list[Rules]:
    """Those of the repository that holds a folder, unless they ignore the folder itself."""
    rules: list[Rules] = []
    for folder in (top, *top.parents):
        rules += _rules_in(folder) if folder != top else []
        if (folder / ".git").exists():
            return [] if _ignored(f"{top}{os.sep}", rules) else rules
    return []
