"""What `tfrepro show NAME` says, for every name of the API: the data of names.html."""

import re
import sys
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property

from tfrepro.census import spelling
from tfrepro.census.biography import _parameters
from tfrepro.census.facts import MISSING, Fact
from tfrepro.census.history import History, Holds
from tfrepro.report.timelines import Timelines, merged
from tfrepro.stacks.lines import Line
from tfrepro.stacks.stack import Stack

_UNUSUAL = re.compile(r"\.(compat|raw_ops|experimental|legacy)\b")


def names_data(timelines: Timelines, lines: Sequence[Line]) -> dict[str, object]:
    """Each distinct value stands once in `values`, and a number refers to it.

    name       [span, replacement, [[error, range]], [parameter], [[name, "member member"]]]
    span       [the stacks that have it in hexadecimal, range, where it is missing]
    parameter  [word, where it is accepted, where it is ignored, [[default, range]]]
    """
    census, values = timelines.census, dict[Hashable, int]()
    libraries = {root: _Library(timelines, lines, root, values) for root in census.words("")}

    def listed(parent: str) -> str:
        names = {word: f"{parent}.{word}".lstrip(".") for word in census.words(parent)}
        entries = ((w, libraries[name.split(".")[0]].entry(name)) for w, name in names.items())
        return " ".join(f"{word} {entry}" for word, entry in entries if entry is not None)

    def unusualness(module: str) -> tuple[object, ...]:
        root = module.split(".")[0]
        odd = bool(spelling.PRIVATE.search(module)), bool(_UNUSUAL.search(module))
        gone = not libraries[root].latest(module).how
        return *odd, spelling.ROOTS.index(root), gone, module.count("."), module

    return {
        "modules": [
            [each, listed(each)] for each in ["", *sorted(timelines.modules, key=unusualness)]
        ],
        "values": list(values),
        "stacks": [stack.id for stack in timelines.stacks],
        "counted": {root: f"{each.counted:x}" for root, each in libraries.items()},
        "short": {short: spelling.written(short) for short in ("tf", "np", "K")},
    }


@dataclass(frozen=True)
class _Grouped(History):
    """A history in which one stack speaks for all that have the same fact."""

    groups: Mapping[Stack, tuple[Fact, int]] = field(default_factory=dict)
    worded: Callable[[int, int], str] = lambda holds, known: ""

    @cached_property
    def facts(self) -> dict[Stack, Fact]:
        return {stack: fact for stack, (fact, _) in self.groups.items()}

    def range(self, holds: Holds) -> str:
        known = {stack: self.groups[stack][1] for stack in holds}
        return self.worded(sum(known[s] for s in holds if holds[s]), sum(known.values()))


class _Library:
    """The names under one of `spelling.ROOTS`."""

    def __init__(
        self, timelines: Timelines, lines: Sequence[Line], root: str, values: dict[Hashable, int]
    ) -> None:
        self._timelines, self._values = timelines, values
        self._root = History(timelines.census, lines, root)
        self._newest = self._root.newest()
        self.counted = timelines.set_of(stack.id for stack in self._root.facts)
        self._entries: dict[str, int | None] = {}
        self._range = cache(self._worded)
        self._changes = cache(self._parameters)
        self._span = cache(self._spanned)
        self._public = cache(lambda text: [sys.intern(w) for w in text.split() if w[0] != "_"])

    def latest(self, name: str) -> Fact:
        return self._timelines.census.fact(name, self._newest.id) if self._newest else MISSING

    def entry(self, name: str) -> int | None:
        """None for a name that no stack has."""
        has_methods = spelling.method(self._timelines.census, name, "get_config")
        key = name if has_methods else self._timelines.history(name)
        if key not in self._entries:
            self._entries[key] = self._entry(name, 0, self._members(name, bool(has_methods)))
        return self._entries[key]

    def _entry(self, name: str, inherited: int, members: Hashable = ()) -> int | None:
        present = self._present(name)
        if not present:
            return None
        raising = merged((fact.raises, stacks) for fact, stacks in present if fact.raises)
        calls = merged((Fact("a", f.signature, f.keywords, f.raises), s) for f, s in present)
        return self._number(
            (
                self._span(inherited | sum(stacks for _, stacks in present)),
                self.latest(name).now,
                tuple((error, self._range(on, self.counted)) for error, on in raising.items()),
                self._changes(tuple(calls.items())),
                self._number(members),
            )
        )

    def _present(self, name: str) -> list[tuple[Fact, int]]:
        counted = ((fact, stacks & self.counted) for fact, stacks in self._timelines.facts(name))
        return [(fact, stacks) for fact, stacks in counted if fact.how and stacks]

    def _members(self, name: str, has_methods: bool) -> tuple[tuple[int, int], ...]:
        texts = merged((t, on) for f, on in self._present(name) for t in (*f.members, *f.instance))
        if not texts:
            return ()
        words = merged((word, on) for text, on in texts.items() for word in self._public(text))
        latest, none = self.latest(name), self._number(())
        groups: dict[int, list[str]] = {}
        for word, on in sorted(words.items()):
            method = has_methods and spelling.method(self._timelines.census, name, word)
            entry = self._entry(method, on) if method else None
            if entry is None:
                now = latest.successor(word) if latest.successors else ""
                entry = self._number((self._span(on), now, (), (), none))
            groups.setdefault(entry, []).append(word)
        return tuple((entry, self._number(" ".join(each))) for entry, each in groups.items())

    def _parameters(self, calls: tuple[tuple[Fact, int], ...]) -> tuple[int, ...]:
        groups = {self._timelines.first(stacks): (fact, stacks) for fact, stacks in calls}
        root = self._root
        history = _Grouped(root.census, root.lines, root.name, groups=groups, worded=self._range)
        return tuple(
            self._number(
                (p.name, p.range, p.ignored, tuple((d.value, d.range) for d in p.defaults))
            )
            for p in _parameters(history)
        )

    def _spanned(self, on: int) -> int:
        ranges = (self._range(each, self.counted) for each in (on, self.counted & ~on))
        return self._number((f"{on:x}", *ranges))

    def _worded(self, holds: int, known: int) -> str:
        bits = ((stack, self._timelines.bits[stack.id]) for stack in self._root.facts)
        return (
            self._root.range({s: bool(holds & bit) for s, bit in bits if known & bit})
            if holds
            else ""
        )

    def _number(self, value: Hashable) -> int:
        return self._values.setdefault(value, len(self._values))
