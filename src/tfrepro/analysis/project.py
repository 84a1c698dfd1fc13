"""Finds the user's own modules, so that a name can be followed from one file to another."""

import os
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path

from tfrepro.analysis.scopes import Imported, Module
from tfrepro.analysis.source import Unreadable, read_source

_LIBRARIES = ("tensorflow", "keras", "tf_keras", "torch", "numpy", "os")
"""Never the user's, even where a folder of theirs has the name."""
_TOP_MARKS = (".git", "pyproject.toml")


class Project:
    """A module is named by its path without `.py`, and a package by its folder."""

    def __init__(self, contents: Mapping[Path, bytes] = {}) -> None:
        """`contents` stand in for what some files hold."""
        self.contents = contents
        self.lent: set[tuple[Path, str]] = set()
        """Each module of the project with a name that another takes from it."""
        self._files: dict[Path, Module | None] = {}
        self.unread: dict[Path, str] = {}
        """The files that other code leads to and that could not be read."""
        self.submodule = cache(self._submodule)
        self.file_of = cache(_file_of)
        self._roots = cache(self._import_roots)

    def module(self, path: Path) -> Module | None:
        file = self.file_of(path)
        return self.file(file) if file else None

    def run_by(self, module: Module) -> Iterator[Module]:
        """What a notebook's `%run` lines run, last first."""
        for name in reversed(module.runs):
            files = (module.path.parent / f"{name}{suffix}" for suffix in ("", ".py", ".ipynb"))
            if (file := next(filter(os.path.isfile, files), None)) is None:
                self.unread[module.path] = f"%run {name}: there is no such file"
            elif found := self.file(file):
                yield found

    def file(self, file: Path) -> Module | None:
        if file not in self._files:
            self._files[file] = None
            try:
                parsed = read_source(file, self.contents.get(file)).parse()
                self._files[file] = Module(file, parsed.tree, parsed.runs)
            except (Unreadable, RecursionError) as problem:
                self.unread[file] = str(problem)
        return self._files[file]

    def close(self) -> None:
        for module in filter(None, self._files.values()):
            module.close()

    def locate(self, imported: Imported, importer: Path) -> Path | None:
        parts = imported.module.split(".") if imported.module else []
        if imported.level:
            roots = importer.parents[imported.level - 1 : imported.level]
        else:
            roots = () if parts[0] in _LIBRARIES else self._roots(importer.parent)
        for root in roots:
            path: Path | None = root
            for part in parts:
                path = path and self.submodule(path, part)
            if path:
                return path
        return None

    def _import_roots(self, folder: Path) -> tuple[Path, ...]:
        """The folders that may be on `sys.path`: those outside any package, up to the project's."""
        roots = []
        above = (folder, *folder.parents)
        tops = (each for each in above if any((each / mark).exists() for mark in _TOP_MARKS))
        top = next(tops, Path.cwd() if Path.cwd() in above else None)
        for each in above:
            if not (each / "__init__.py").is_file():
                roots += [each, each / "src"]
            if each == top or (not top and len(roots) > 4):
                break
        return (*roots, folder)

    def _submodule(self, package: Path, name: str) -> Path | None:
        try:
            found = (package / f"{name}.py").is_file() or (package / name).is_dir()
        except OSError:
            return None
        return package / name if found else None


def _file_of(path: Path) -> Path | None:
    return next(
        filter(os.path.isfile, (path / "__init__.py", path.parent / f"{path.name}.py")), None
    )
