"""The source files under some paths, less those that are ignored or belong to an environment."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from tfrepro.errors import BadInput
from tfrepro.gate.code.source import SUFFIXES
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
        if not given or not path.exists():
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
    pending = [(top, _rules_above(top))]
    while pending:
        folder, rules = pending.pop()
        try:
            entries = {entry.name: entry for entry in os.scandir(folder)}
        except OSError as error:
            closed[folder] = str(error.strerror)
            continue
        if folder != top and any(mark in entries for mark in ENVIRONMENT_MARKS):
            continue
        rules = [*_rules_in(folder), *rules] if ".gitignore" in entries else rules
        for name, entry in sorted(entries.items()):
            if entry.is_dir(follow_symlinks=False):
                inner = entry.path + os.sep
                left_out = name in _NEVER_ENTERED or (excluded and excluded.verdict(inner))
                if not left_out and not _ignored(inner, rules):
                    pending.append((Path(entry.path), rules))
            elif _has_source_name(name) and entry.is_file() and not _ignored(entry.path, rules):
                yield Path(entry.path)


def _has_source_name(name: str) -> bool:
    return name.lower().endswith(SUFFIXES) and not name.startswith("._")  # macOS's metadata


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
