"""The census for all names at once. A set of stacks is a number, with a bit for each stack."""

import sys
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from pathlib import Path
from typing import TypeVar

from tfrepro.census import spelling
from tfrepro.census.facts import MISSING, Fact
from tfrepro.census.store import Census
from tfrepro.stacks.stack import Stack

K = TypeVar("K", bound=Hashable)


class _WholeCensus(Census):
    """For one who reads every fact: the long lists of members are then worth sharing."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self._lists: dict[str, tuple[str, ...]] = {}

    def parents(self) -> set[str]:
        return {name.rpartition(".")[0] for name, _ in self._all}

    def _list(self, line: str) -> tuple[str, ...]:
        if line not in self._lists:
            self._lists[line] = tuple(map(sys.intern, super()._list(line)))
        return self._lists[line]


class Timelines:
    def __init__(self, folder: Path, stacks: Sequence[Stack]) -> None:
        census = _WholeCensus(folder)
        self.census, self.stacks = census, stacks
        parents = (each for each in census.parents() if each and "(" not in each)
        self.modules = sorted(each for each in parents if spelling.public_module(each) == each)
        """Each name that has names under it, in the spelling that users write."""
        self.bits = {stack.id: 1 << at for at, stack in enumerate(stacks)}
        self._columns = list(census.columns)
        self._heirs = {id: self.bits.get(id, 0) for id in census.columns}
        for column in reversed(census.columns.values()):
            if column.base:
                self._heirs[column.base] |= self._heirs[column.id]
        self.counted = self.set_of(census.columns)

    def history(self, name: str) -> str:
        """Equal for names that have equal facts on every stack."""
        parent, _, word = name.rpartition(".")
        return self.census.words(parent).get(word, "")

    def facts(self, name: str) -> list[tuple[Fact, int]]:
        """Each fact with its stacks. Only the stacks on which the name changes are asked."""
        found, left = [], self.counted
        for change in reversed(self.history(name).split()):
            id = self._columns[int(change.partition("=")[0])]
            found.append((self.census.fact(name, id), left & self._heirs[id]))
            left &= ~self._heirs[id]
        return [(fact, stacks) for fact, stacks in [(MISSING, left), *found[::-1]] if stacks]

    def by(self, name: str, key: Callable[[Fact], K]) -> dict[K, int]:
        return merged((key(fact), stacks) for fact, stacks in self.facts(name))

    def set_of(self, ids: Iterable[str]) -> int:
        return sum(self.bits.get(id, 0) for id in set(ids))

    def first(self, stacks: int) -> Stack:
        return self.stacks[(stacks & -stacks).bit_length() - 1]


def merged(pairs: Iterable[tuple[K, int]]) -> dict[K, int]:
    found: dict[K, int] = defaultdict(int)
    for key, stacks in pairs:
        found[key] |= stacks
    return found
