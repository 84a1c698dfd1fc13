"""The files of installed packages that a project's imports lead to."""

import ast
import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from packaging.utils import canonicalize_name

from tfrepro.analysis.project import Project
from tfrepro.analysis.scopes import UNGUARDED, Function, Imported, Module, Scope
from tfrepro.rules.hits import Hit

_JUDGED_ELSEWHERE = re.compile(r"(tensorflow(_core|_estimator)?|keras|tf_keras|numpy)$")
_IMPORTS_A_FRAMEWORK = re.compile(rb"(?m)^[ \t]*(?:from|import) +(?:tensorflow|keras|tf_keras)\b")


@dataclass
class Dependencies:
    names: dict[Path, str] = field(default_factory=dict)
    """Each file that is reached, with the name to show."""
    on_import: set[Path] = field(default_factory=set)
    """Those that surely run when the project's imports do."""
    functions: dict[Path, list[range]] = field(default_factory=dict)
    """The lines of each file that run only when they are called."""

    def runs_on_import(self, hit: Hit) -> bool:
        inside = any(hit.span.line in lines for lines in self.functions[hit.file])
        return hit.file in self.on_import and not inside


def package_of(shown: str) -> str:
    """The top-level module of a file that is shown as `site-packages/pkg/mod.py`."""
    return shown.removeprefix("site-packages/").partition("/")[0].removesuffix(".py") or shown


def reach(
    folder: Path, modules: Collection[str], is_wanted: Callable[[str, str, str], bool]
) -> Dependencies:
    """Only packages that themselves import TensorFlow or Keras are entered.

    `is_wanted` gets such a package's module, and its name and version as it is installed.
    """
    found, project = Dependencies(), Project()

    @cache
    def is_entered(top: str) -> bool:
        if _JUDGED_ELSEWHERE.match(top):
            return False
        files = [*(folder / top).rglob("*.py"), *folder.glob(f"{top}.py")]
        imports = any(_IMPORTS_A_FRAMEWORK.search(file.read_bytes()) for file in files)
        return imports and is_wanted(top, *_installed(folder, top))

    def files_of(parts: Collection[str]) -> Iterator[Path]:
        path = folder
        for part in parts if parts and is_entered(next(iter(parts))) else ():
            if file := project.file_of(path := path / part):
                yield file

    waiting = [(file, True) for name in sorted(modules) for file in files_of(name.split("."))]
    seen = set()
    for file, is_sure in waiting:
        if (file, is_sure) in seen:
            continue
        seen.add((file, is_sure))
        found.names[file] = f"site-packages/{file.relative_to(folder).as_posix()}"
        found.on_import |= {file} if is_sure else set()
        if module := project.file(file):
            found.functions[file] = list(_function_bodies(module))
            for imported, site in module.imports:
                at_once = is_sure and site.guard == UNGUARDED and not _is_in_function(site.scope)
                parts = _parts(imported, file.relative_to(folder))
                waiting += [(each, at_once) for each in files_of(parts)]
    project.close()
    return found


def _parts(imported: Imported, importer: Path) -> list[str]:
    base = importer.parts[: -imported.level] if imported.level else ()
    return [part for part in (*base, *imported.module.split("."), imported.name) if part]


def _is_in_function(scope: Scope) -> bool:
    return any(isinstance(each.node, Function) for each in scope.outwards())


def _function_bodies(module: Module) -> Iterator[range]:
    for node in ast.walk(module.scope.node):
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                yield range(node.body[0].lineno, (node.end_lineno or 0) + 1)
            case ast.Lambda() | ast.If(test=ast.Compare(left=ast.Name("__name__"))):
                yield range(node.lineno, (node.end_lineno or 0) + 1)


def _installed(folder: Path, top: str) -> tuple[str, str]:
    """The name and version of the package that brings a module. Empty if none says so."""
    owns = re.compile(rb"(?m)^%b(/|\.py,)" % re.escape(top.encode()))
    for record in folder.glob("*.dist-info/RECORD"):
        if owns.search(record.read_bytes()):
            name, _, version = record.parent.stem.partition("-")
            return canonicalize_name(name), version
    return "", ""
