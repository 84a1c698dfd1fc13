"""From a change of a file's code to the same change of its bytes, with all else left as it is."""

import codecs
import json
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

import msgspec

from tfrepro.analysis.source import Source

_LINE_END = re.compile(r"\r\n?|\n")
_JSON_STRING = re.compile(r'"(?:[^"\\]|\\.)*+"')
_JSON_CHARACTER = re.compile(r"\\r\\n|\\u[dD][89abAB]..\\u[dD]...|\\u....|\\.|.")
"""A line's end counts as one, as it does in `Source.text`."""


class Splice(NamedTuple):
    """Offsets count the characters of the file as it is saved."""

    start: int
    end: int
    text: str


class _Cells(msgspec.Struct):
    cells: list[msgspec.Raw]


class _Cell(msgspec.Struct):
    source: msgspec.Raw = msgspec.Raw(b'""')


class SavedFile:
    def __init__(self, content: bytes, source: Source) -> None:
        self._content, self._source = content, source
        self._encoding = source.encoding or json.detect_encoding(content)
        self.text = content.decode(self._encoding, "surrogateescape")
        self._characters: dict[int, list[int]] = {}

    def splice(self, start: int, end: int, text: str) -> Splice:
        """From offsets in `Source.text`."""
        if self._source.cell_starts:
            return self._in_notebook(start, end, text)
        line = bisect_right(self._code_lines, start) - 1
        own = _LINE_END.search(self.text, self._saved_lines[line]) or _LINE_END.search(self.text)
        return Splice(
            self._saved(start), self._saved(end), text.replace("\n", own[0] if own else "\n")
        )

    def spliced(self, splices: Iterable[Splice]) -> bytes:
        """Kept bytes are copied, since some encodings have two spellings of a character."""
        encoder = codecs.getincrementalencoder(self._encoding)("surrogateescape")
        parts, character, byte = [], 0, 0
        for start, end, text in splices:
            kept = len(encoder.encode(self.text[character:start]))
            parts += [self._content[byte : byte + kept], encoder.encode(text)]
            character, byte = end, byte + kept + len(encoder.encode(self.text[start:end]))
        return b"".join([*parts, self._content[byte:]])

    def position(self, offset: int) -> tuple[int, int]:
        """The line and the column in the saved file, both from 1."""
        line = bisect_right(self._saved_lines, offset)
        return line, offset - self._saved_lines[line - 1] + 1

    @cached_property
    def _code_lines(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self._source.lines)]

    @cached_property
    def _saved_lines(self) -> list[int]:
        return [0, *(end.end() for end in _LINE_END.finditer(self.text))]

    def _saved(self, offset: int) -> int:
        line = bisect_right(self._code_lines, offset) - 1
        return self._saved_lines[line] + offset - self._code_lines[line]

    def _in_notebook(self, start: int, end: int, text: str) -> Splice:
        starts = self._source.cell_starts
        cell = bisect_right(starts, bisect_right(self._code_lines, start) - 1) - 1
        opening, closing = self._sources[cell]
        if cell not in self._characters:
            self._characters[cell] = list(self._characters_in(opening, closing))
        at, first = self._characters[cell], self._code_lines[starts[cell]]
        saved = self.text[opening:closing]
        line_end = r"\r\n" if r'\r\n"' in saved else r"\n"
        if layout := re.match(r"\[(\s*)", saved):  # one string for each line
            line_end += f'",{layout[1] or " "}"'
        lines = (json.dumps(line, ensure_ascii=self._is_ascii)[1:-1] for line in text.split("\n"))
        return Splice(at[start - first], at[end - first], line_end.join(lines))

    @cached_property
    def _is_ascii(self) -> bool:
        return self.text.isascii()

    def _characters_in(self, start: int, end: int) -> Iterator[int]:
        """Where each character of a cell's code stands, and then where the code ends."""
        last = start
        for string in _JSON_STRING.finditer(self.text, start, end):
            last = string.end() - 1
            yield from (
                c.start() for c in _JSON_CHARACTER.finditer(self.text, string.start() + 1, last)
            )
        yield last

    @cached_property
    def _sources(self) -> list[tuple[int, int]]:
        """The range of each cell's `source`."""
        found, at = [], 0
        for raw in msgspec.json.decode(self._source.raw, type=_Cells).cells:
            cell = bytes(raw).decode()
            source = bytes(msgspec.json.decode(raw, type=_Cell).source).decode()
            at = self._source.raw.index(cell, at)
            keys = (key.end() for key in re.finditer(r'"source"\s*:\s*', cell))
            start = at + max((key for key in keys if cell.startswith(source, key)), default=0)
            found.append((start, start + len(source)))
            at += len(cell)
        return found
