"""Finds the user's own modules, so that a name can be followed from one file to another."""

from functools import cache
from pathlib import Path

from tfrepro.gate.code.scopes import Imported, Module
from tfrepro.gate.code.source import Unreadable, read_source

_LIBRARIES = ("tensorflow", "keras", "tf_keras", "torch", "numpy", "os")
"""Never the user's, even where a folder of theirs has the name."""


class Project:
    """A module is named by its path without `.py`, and a package by its folder."""

    def __init__(self) -> None:
        self._modules: dict[Path, Module | None] = {}
        self.submodule = cache(self._submodule)
        self._roots = cache(self._import_roots)

    def module(self, path: Path) -> Module | None:
        if path not in self._modules:
            self._modules[path] = self._read(path)
        return self._modules[path]

    def close(self) -> None:
        for module in filter(None, self._modules.values()):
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
        for each in (folder, *folder.parents):
            if not (each / "__init__.py").is_file():
                roots += [each, each / "src"]
            if (each / ".git").exists() or (each / "pyproject.toml").exists() or len(roots) > 4:
                break
        return (*roots, folder)

    def _submodule(self, package: Path, name: str) -> Path | None:
        try:
            found = (package / f"{name}.py").is_file() or (package / name).is_dir()
        except OSError:
            return None
        return package / name if found else None

    def _read(self, path: Path) -> Module | None:
        for file in (path / "__init__.py", path.parent / f"{path.name}.py"):
            try:
                return Module(file, read_source(file).parse().tree)
            except (Unreadable, RecursionError):
                continue
        return None
