"""The census on disk: three text files, in which a stack is its changes from another.

`stacks.txt`  a line for each stack: its id, its lock's fingerprint, and the stack that it changes
`names.txt`   under each `[parent]`, a line for each word: `word 0=12 34=`. On stack 0 it has the
              fact on line 12 of `values.txt`, and on stack 34 it is missing.
`values.txt`  each distinct text once, and each fact as the numbers of its texts' lines. A list is
              its first text's line and its rest's. Lines count from 0, in hexadecimal.

Nothing is parsed until it is asked for, which keeps an answer quick.
"""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import msgspec

from tfrepro.census.facts import MISSING, Fact
from tfrepro.errors import BadInput
from tfrepro.storage import write_atomically

_HEADER = "# census format 1\n"
_LISTS = ("members", "instance")


class Column(NamedTuple):
    id: str
    lock: str
    base: str | None


class Census:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._blocks: dict[str, dict[str, str]] = {}
        self._facts: dict[str, Fact] = {"": MISSING}
        self._histories: dict[str, dict[str, str]] = {}

    def __reduce__(self) -> tuple[type["Census"], tuple[Path]]:
        return Census, (self.folder,)

    @cached_property
    def columns(self) -> dict[str, Column]:
        """By stack id. Each comes after its base. Empty if there is no census."""
        path = self.folder / "stacks.txt"
        text = path.read_text(encoding="utf-8") if path.exists() else _HEADER
        rows = [line.split() for line in text.splitlines()[1:]]
        if not text.startswith(_HEADER) or any(len(row) != 3 for row in rows):
            raise BadInput(f"{path} is damaged, or needs a newer tfrepro")
        return {id: Column(id, lock, None if base == "-" else base) for id, lock, base in rows}

    def words(self, parent: str) -> Mapping[str, str]:
        """The words that follow a name on any stack, each with its history."""
        if parent not in self._blocks:
            start = self._names.find(f"\n[{parent}]\n".encode())
            end = self._names.find(b"\n[", start + 1)
            block = self._names[start : end if end >= 0 else None] if start >= 0 else b""
            lines = block.decode().split("\n")[2:]
            self._blocks[parent] = dict(line.split(" ", 1) for line in lines if line)
        return self._blocks[parent]

    def knows(self, name: str) -> bool:
        parent, _, word = name.rpartition(".")
        return word in self.words(parent)

    def fact(self, name: str, stack_id: str) -> Fact:
        parent, _, word = name.rpartition(".")
        history = self.words(parent).get(word)
        return self._fact(history, stack_id) if history else MISSING

    def parents_of(self, word: str) -> list[str]:
        """The names that a word follows."""
        found, at = [], 0
        while (at := self._names.find(f"\n{word} ".encode(), at + 1)) >= 0:
            start = self._names.rfind(b"\n[", 0, at) + 2
            found.append(self._names[start : self._names.index(b"]\n", start)].decode())
        return found

    def facts(self, stack_id: str) -> Iterator[tuple[str, Fact]]:
        """All that a stack has, and what it lacks but knows a replacement for."""
        for name, history in self._all:
            if (fact := self._fact(history, stack_id)) is not MISSING:
                yield name, fact

    @cached_property
    def _all(self) -> list[tuple[str, str]]:
        found, prefix = [], ""
        for line in self._names.decode().splitlines()[1:]:
            if line.startswith("["):
                prefix = f"{line[1:-1]}.".lstrip(".")
            else:
                word, _, history = line.partition(" ")
                found.append((prefix + word, history))
        return found

    def _fact(self, history: str, stack_id: str) -> Fact:
        if history not in self._histories:
            self._histories[history] = dict(pair.split("=") for pair in history.split())
        changes = self._histories[history]
        line = next((changes[each] for each in self._lineages[stack_id] if each in changes), "")
        if line not in self._facts:
            values = self._values
            fields = zip(
                Fact.__struct_fields__, values[int(line, 16)].decode().split("|"), strict=False
            )
            given = {
                key: self._list(at) if key in _LISTS else values[int(at, 16)].decode()
                for key, at in fields
                if at
            }
            self._facts[line] = msgspec.convert(given, Fact)
        return self._facts[line]

    def _list(self, line: str) -> tuple[str, ...]:
        first, _, rest = self._values[int(line, 16)].decode().partition(" ")
        return self._values[int(first, 16)].decode(), *(self._list(rest) if rest else ())

    @cached_property
    def _lineages(self) -> dict[str, list[str]]:
        """Each stack's number, then its base's, and so on."""
        found: dict[str, list[str]] = {}
        for number, column in enumerate(self.columns.values()):
            found[column.id] = [str(number), *found.get(column.base or "", ())]
        return found

    @cached_property
    def _names(self) -> bytes:
        return self._read("names.txt")

    @cached_property
    def _values(self) -> list[bytes]:
        return self._read("values.txt").split(b"\n")

    def _read(self, name: str) -> bytes:
        data = (self.folder / name).read_bytes() if self.columns else b""
        return data.replace(b"\r\n", b"\n") if data[:30].count(b"\r") else data


def write_census(folder: Path, stacks: Iterable[tuple[Column, Mapping[str, Fact]]]) -> None:
    """Values are numbered as they are met, so a stack that is added only adds to the files."""
    values: dict[str, int] = {_HEADER.strip(): 0}
    lines: dict[Fact, str] = {}

    def number(text: str) -> str:
        return f"{values.setdefault(' '.join(text.splitlines()), len(values)):x}"

    def field(value: str | tuple[str, ...]) -> str:
        if value and isinstance(value, tuple):
            return number(f"{number(value[0])} {field(value[1:])}".strip())
        return number(value) if value and isinstance(value, str) else ""

    def line_of(fact: Fact) -> str:
        if fact not in lines:
            fields = (getattr(fact, key) for key in Fact.__struct_fields__)
            lines[fact] = number("|".join(map(field, fields)).rstrip("|"))
        return lines[fact]

    columns, tables = list[Column](), dict[str, dict[str, str]]()
    histories: dict[str, list[str]] = {}
    for at, (column, facts) in enumerate(stacks):
        columns.append(column)
        own = tables[column.id] = {name: line_of(facts[name]) for name in sorted(facts)}
        base = tables.get(column.base or "", {})
        for name in own.keys() | base:
            if own.get(name) != base.get(name):
                histories.setdefault(name, []).append(f"{at}={own.get(name, '')}")
    names, block = [_HEADER], None
    for parent, _, word in sorted(name.rpartition(".") for name in histories):
        names += [f"[{parent}]\n"] if parent != block else []
        names.append(f"{word} {' '.join(histories[f'{parent}.{word}'.lstrip('.')])}\n")
        block = parent
    write_atomically(folder / "values.txt", "\n".join(values) + "\n")
    write_atomically(folder / "names.txt", "".join(names))
    rows = (f"{each.id} {each.lock} {each.base or '-'}\n" for each in columns)
    write_atomically(folder / "stacks.txt", _HEADER + "".join(rows))
