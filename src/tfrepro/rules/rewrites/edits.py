"""Edits of a file's code, and which of them can be made together. Nothing here does I/O."""

from bisect import bisect_left, insort
from collections.abc import Hashable, Iterable, Sequence
from enum import IntEnum
from typing import NamedTuple

from tfrepro.analysis.uses import Span


class Rank(IntEnum):
    """The order of insertions at one place."""

    CLOSING = 0
    AFTER = 1
    IMPORT = 2
    SETUP = 3
    PADDING = 4
    BEFORE = 5
    INLINE = 6


class Replacement(NamedTuple):
    """Offsets count characters in `Source.text`."""

    start: int
    end: int
    rank: Rank
    text: str


class Edit(NamedTuple):
    replacements: tuple[Replacement, ...]
    """In order."""
    lines: tuple[str, ...]
    """The lines that it writes, as they then read."""
    doubt: str = ""
    """Why it is only shown. Empty for one that `--fix` applies."""
    doubts_if: tuple[tuple[Hashable, str], ...] = ()
    """Each a trait of the project, as `Scan.traits` has them, with the doubt that it brings."""
    claims: frozenset[tuple[Hashable, Hashable]] = frozenset()
    """Two edits that claim one thing for different ends are not made together."""
    mends: frozenset[Span] = frozenset()
    """The other uses that it mends, such as the other names of one import."""
    goes_first: bool = False
    """It changes what the file's names mean, so the other edits must be worked out again."""


def applied(text: str, replacements: Iterable[Replacement], offset: int = 0) -> str:
    """`offset` is where the text starts in the file's code."""
    parts, at = [], 0
    for start, end, _, new in replacements:
        parts += [text[at : start - offset], new]
        at = end - offset
    return "".join([*parts, text[at:]])


def line_origins(text: str, replacements: Iterable[Replacement]) -> list[int]:
    """For each line of the edited text, the line that it comes from or was put beside."""
    origins, line, at = [1], 1, 0
    for start, end, _, new in (*replacements, Replacement(len(text), len(text), Rank.INLINE, "")):
        kept = text.count("\n", at, start)
        origins += range(line + 1, line + kept + 1)
        line += kept + text.count("\n", start, end)
        if end > start and not new and text[end - 1] == "\n":  # whole lines go
            origins[-1] = line
        origins += [line] * new.count("\n")
        at = end
    return origins


def written_lines(text: str, replacements: Sequence[Replacement]) -> tuple[str, ...]:
    groups: list[tuple[int, int, list[Replacement]]] = []
    for each in replacements:
        start, end = text.rfind("\n", 0, each.start) + 1, text.find("\n", each.end)
        end = len(text) if end < 0 else end
        if groups and start <= groups[-1][1]:
            groups[-1] = groups[-1][0], end, [*groups[-1][2], each]
        else:
            groups.append((start, end, [each]))
    lines = []
    for start, end, own in groups:
        old = text[start:end].split("\n")
        new = applied(text[start:end], own, start).split("\n")
        lines += [line for line in new if line.strip() and line not in old]
    return tuple(lines)


def together(edits: Iterable[Edit]) -> tuple[list[Edit], list[Replacement]]:
    """As many of one file's edits as do not get in each other's way, and all that they replace."""
    candidates = list(dict.fromkeys(edits))
    first = [edit for edit in candidates if edit.goes_first][:1]
    chosen, taken, known = [], list[Replacement](), set[Replacement]()
    claims: dict[Hashable, Hashable] = {}
    for edit in first or candidates:
        new = [each for each in edit.replacements if each not in known]
        if any(claims.get(key, end) != end for key, end in edit.claims):
            continue
        if not any(_collides(each, taken) for each in new):
            chosen.append(edit)
            claims.update(edit.claims)
            known.update(new)
            for each in new:
                insort(taken, each)
    return chosen, taken


def merged(text: str, edits: Iterable[Edit]) -> Edit:
    """The edits of one line as one. One in doubt counts only if all are."""
    edits = list(edits)
    chosen, replacements = together([each for each in edits if not each.doubt] or edits)
    if len(chosen) == 1:
        return chosen[0]
    return Edit(
        tuple(replacements),
        written_lines(text, replacements),
        chosen[0].doubt,
        tuple(doubt for each in chosen for doubt in each.doubts_if),
        frozenset(claim for each in chosen for claim in each.claims),
        frozenset(span for each in chosen for span in each.mends),
    )


def _collides(one: Replacement, taken: list[Replacement]) -> bool:
    at = bisect_left(taken, one)
    for other in taken[max(at - 1, 0) : at + 1]:
        overlap = one.start < other.end and other.start < one.end
        # Which of two brackets at one place is the outer one is not known.
        tie = one[:3] == other[:3] and one.rank in (Rank.CLOSING, Rank.INLINE)
        if overlap or tie:
            return True
    return False
