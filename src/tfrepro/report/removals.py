"""The public names that a move removes, for any two stacks. `census.breaks` decides."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import accumulate

from tfrepro.census import spelling
from tfrepro.census.api import Api, api_of, part_of
from tfrepro.census.breaks import Touch, breaks, replacement_for
from tfrepro.report.timelines import Timelines, merged

_SYNONYM = re.compile(r"\.compat\.v2\b")
_HEADINGS = ("tensorflow.compat.v1", "tensorflow.keras", *spelling.ROOTS)

_Chain = tuple[tuple[str, tuple[tuple[str, int], ...]], ...]
"""For each start of a name, its part of the API and how each set of stacks has it."""
_Moves = tuple[tuple[str, str], ...]
"""Pairs of sets in hexadecimal. A move from one of the first to one of the second removes it."""


def removals_data(timelines: Timelines) -> dict[str, object]:
    """`groups` has, by heading and module, `[word, its index in moves, replacements]`.

    A replacement is `[targets, instead]`, and then `sources` if it holds only for some.
    """
    judge, moves = _Judge(timelines), dict[_Moves, int]()
    groups: dict[str, dict[str, list[object]]] = {}
    for module in sorted(timelines.modules, key=lambda name: (name[:3] != "ten", name)):
        if spelling.PRIVATE.search(module) or _SYNONYM.search(module):
            continue
        for word in timelines.census.words(module):
            name = f"{module}.{word}"
            if not word.startswith("_") and (found := judge.moves(name)):
                heading = next(each for each in _HEADINGS if f"{module}.".startswith(f"{each}."))
                entry = word, moves.setdefault(found, len(moves)), list(judge.replacements(name))
                groups.setdefault(heading, {}).setdefault(module, []).append(entry)
    order = sorted(
        groups, key=lambda heading: (".compat" in heading, heading[:3] != "ten", heading)
    )
    return {"moves": list(moves), "groups": {heading: groups[heading] for heading in order}}


class _Judge:
    """Asks once for all the stacks, and all the names, that exist in the same places."""

    def __init__(self, timelines: Timelines) -> None:
        self._timelines = timelines
        stacks, census = timelines.stacks, timelines.census
        # Without `spells_v1`, which would list `tf.compat.v1` for a release that never had it.
        self._sources, self._targets = (
            {
                s.id: Api(census, api_of(s, stacks, census, as_source=as_source).columns)
                for s in stacks
            }
            for as_source in (True, False)
        )
        self._from_2 = sum(
            timelines.bits[s.id] for s in stacks if s.release_of("tensorflow") >= (2,)
        )
        self._moves: dict[_Chain, _Moves] = {}
        self._how = cache(lambda name: tuple(timelines.by(name, lambda fact: fact.how).items()))
        self._spoken_for = cache(self._with_a_column_in)

    def moves(self, name: str) -> _Moves:
        *modules, _ = accumulate(name.split("."), "{}.{}".format)
        own = tuple(self._timelines.by(name, lambda fact: fact.how).items())
        chain = (*((part_of(each), self._how(each)) for each in modules), (part_of(name), own))
        if chain not in self._moves:
            targets = self._alike(chain, as_source=False)
            found = (
                (sum(new for new in targets if self._removes(name, old, new)), old)
                for old in self._alike(chain, as_source=True)
            )
            pairs = merged(found).items()
            self._moves[chain] = tuple((f"{old:x}", f"{new:x}") for new, old in pairs if new)
        return self._moves[chain]

    def replacements(self, name: str) -> Iterator[tuple[str, ...]]:
        """The first that fits a move counts."""
        for now, columns in self._timelines.by(name, lambda fact: fact.now).items():
            if now and (targets := self._spoken_for(False, part_of(name), columns)):
                yield from self._by_source(name, now, targets) if ".compat.v1." in now else ()
                yield f"{targets:x}", now

    def _by_source(self, name: str, now: str, targets: int) -> Iterator[tuple[str, ...]]:
        """For the sources on which a name meant something else than its namesake in `compat.v1`."""
        bits, found = self._timelines.bits, defaultdict[str, int](int)
        having = sum(columns for how, columns in self._how(name) if how) & self._from_2
        target = self._targets[self._timelines.first(targets).id]
        for stack_id, source in self._sources.items():
            if bits[stack_id] & having and (own := replacement_for(name, source, target)) != now:
                found[own] |= bits[stack_id]
        return ((f"{targets:x}", own, f"{sources:x}") for own, sources in found.items())

    def _removes(self, name: str, sources: int, targets: int) -> bool:
        old, new = (self._timelines.first(each).id for each in (sources, targets))
        found = breaks(Touch(name, imported=True), self._sources[old], self._targets[new])
        return any(each.what == "missing" for each in found)

    def _alike(self, chain: _Chain, as_source: bool) -> list[int]:
        groups = [sum(self._timelines.bits.values())]
        for part, hows in chain:
            for _, columns in hows:
                stacks = self._spoken_for(as_source, part, columns)
                groups = [half for g in groups for half in (g & stacks, g & ~stacks) if half]
        return groups

    def _with_a_column_in(self, as_source: bool, part: str, columns: int) -> int:
        bits, apis = self._timelines.bits, self._sources if as_source else self._targets
        return sum(
            bits[id] for id, api in apis.items() if bits.get(api.columns.get(part, ""), 0) & columns
        )
