"""A Python file or a notebook, as one syntax tree and a way back to the user's lines."""

import ast
import io
import tokenize
import warnings
from bisect import bisect_right
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from textwrap import dedent
from typing import BinaryIO, NamedTuple

import msgspec

from tfrepro.analysis import ipython
from tfrepro.errors import BadInput
from tfrepro.storage import fingerprint
from tfrepro.text import read_stream

SUFFIXES = (".py", ".ipynb")
_MEGABYTES, _NOTEBOOK_MEGABYTES = 5, 200
_LONGEST_CODING_LINE = 1000


class Unreadable(Exception):
    """Its message says why a file could not be checked."""

    line = 0


class Place(msgspec.Struct, frozen=True, order=True):
    path: str
    cell: int
    """In a notebook, the cell's number from 1, counting every kind of cell. Otherwise 0."""
    line: int
    """Within the cell, in a notebook."""
    file_line: int
    """The line that a viewer of the raw file would show."""

    def __str__(self) -> str:
        return (
            f"{self.path}:cell {self.cell}:{self.line}" if self.cell else f"{self.path}:{self.line}"
        )


class Parsed(NamedTuple):
    tree: ast.Module
    problems: list[str]
    """The notebook cells that are missing from the tree."""
    lines: list[str]
    """As Python read them: a cell's are without their common indentation and their magics."""
    runs: Sequence[str] = ()
    """The files whose names `%run` brings into a notebook."""


class _Cell(msgspec.Struct):
    cell_type: str
    source: str | list[str] = ""


class _Notebook(msgspec.Struct):
    cells: list[_Cell]


@dataclass
class Source:
    text: str
    """The code. A notebook's is its cells' end to end."""
    cell_starts: list[int] = field(default_factory=list)
    raw: str = ""
    encoding: str | None = None
    """What a coding line says, unless that is UTF-8."""

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @property
    def digest(self) -> str:
        return fingerprint(self.text.encode(errors="backslashreplace"))

    def parse(self) -> Parsed:
        if not self.cell_starts:
            tree = _parse(self.text)
            if "get_ipython()" in self.text:
                tree = ipython.Exported(lambda lines: _parse_cell(lines)[0]).visit(tree)
            return Parsed(tree, [], self.lines)
        parsed = Parsed(ast.Module([], []), [], list(self.lines), ipython.files_run(self.text))
        ends = [*self.cell_starts[1:], len(self.lines)]
        for number, (start, end) in enumerate(zip(self.cell_starts, ends, strict=True), 1):
            try:
                tree, parsed.lines[start:end] = _parse_cell(self.lines[start:end])
                parsed.tree.body += ast.increment_lineno(tree, start).body
            except Unreadable as problem:
                parsed.problems.append(f"cell {number}: {problem}")
        return parsed

    def place(self, path: str, line: int) -> Place:
        if not self.cell_starts:
            return Place(path, 0, line, line)
        cell = bisect_right(self.cell_starts, line - 1)
        line -= self.cell_starts[cell - 1]
        key = self._source_keys.get(cell)
        return Place(path, cell, line, key + line if key else 1)

    @cached_property
    def _source_keys(self) -> dict[int, int]:
        """Each cell's `"source": [` line, where Jupyter's layout of one line a line was kept."""
        lines = self.raw.split("\n")
        keys = [
            (n, line) for n, line in enumerate(lines, 1) if line.lstrip().startswith('"source":')
        ]
        if len(keys) != len(self.cell_starts):
            return {}
        return {cell: n for cell, (n, line) in enumerate(keys, 1) if line.rstrip().endswith("[")}


def read_source(path: Path, content: bytes | None = None) -> Source:
    """With `content`, as if the file held that."""
    is_notebook = path.suffix.lower() == ".ipynb"
    try:
        with path.open("rb") if content is None else io.BytesIO(content) as file:
            limit = _NOTEBOOK_MEGABYTES if is_notebook else _MEGABYTES
            encoding = None if is_notebook else _declared_encoding(file)
            text = read_stream(file, "it", limit, may_be_empty=True, encoding=encoding)
        if is_notebook and text:
            return _notebook(text)
        return Source(_one_newline(text), encoding=encoding)
    except OSError as error:
        raise Unreadable(error.strerror) from None
    except (BadInput, LookupError) as error:  # a coding line may name a codec that gives no text
        raise Unreadable(error) from None
    except (msgspec.DecodeError, RecursionError) as error:
        raise Unreadable(f"it is not a notebook of format 4: {error}") from None


def _declared_encoding(file: BinaryIO) -> str | None:
    encoding = "utf-8"
    with suppress(SyntaxError):  # it has no such line, and is not UTF-8
        encoding, _ = tokenize.detect_encoding(lambda: file.readline(_LONGEST_CODING_LINE))
    file.seek(0)
    return None if encoding.startswith("utf-8") else encoding


def _one_newline(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _notebook(text: str) -> Source:
    lines: list[str] = []
    starts = []
    for cell in msgspec.json.decode(text, type=_Notebook).cells:
        code = "".join(cell.source)
        is_python = cell.cell_type == "code" and ipython.is_python(code)
        starts.append(len(lines))
        lines += _one_newline(code).split("\n") if is_python else [""]
    return Source("\n".join(lines), starts, text)


def _parse_cell(lines: list[str]) -> tuple[ast.Module, list[str]]:
    """A line is taken for IPython's only where Python stumbles on it: `%` may be an operator."""
    lines = dedent("\n".join(lines)).split("\n")
    while True:
        try:
            return _parse("\n".join(lines)), lines
        except Unreadable as problem:
            if not ipython.translate(lines, problem.line - 1):
                raise


def _parse(text: str) -> ast.Module:
    try:
        with warnings.catch_warnings(action="ignore"):  # such as invalid escapes in old code
            return ast.parse(text)
    except SyntaxError as error:
        problem = Unreadable(f"line {error.lineno}: {error.msg}")
        problem.line = error.lineno or 0
        raise problem from None
    except (ValueError, RecursionError, MemoryError):
        raise Unreadable("too deeply nested, or not text") from None
