"""An edit while it is being put together."""

import ast
import re
from collections.abc import Hashable
from dataclasses import dataclass, field
from itertools import pairwise

from tfrepro.analysis.uses import Span
from tfrepro.rules.rewrites.edits import Edit, Rank, Replacement, written_lines
from tfrepro.rules.rewrites.imports import Imports, Speller
from tfrepro.rules.rewrites.layout import Layout, NoEdit


@dataclass
class Draft:
    imports: Imports
    speller: Speller
    replacements: list[Replacement] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    doubts_if: list[tuple[Hashable, str]] = field(default_factory=list)
    claims: set[tuple[Hashable, Hashable]] = field(default_factory=set)
    mends: set[Span] = field(default_factory=set)
    goes_first: bool = False

    @property
    def layout(self) -> Layout:
        return self.imports.layout

    def replace_node(self, node: ast.AST, text: str) -> None:
        self.replacements.append(self.layout.replace(*self.layout.range(node), text))

    def insert(self, at: int, text: str, rank: Rank = Rank.INLINE) -> None:
        self.replacements += [Replacement(at, at, rank, text)] * bool(text)

    def finished(self, subject: ast.AST) -> Edit:
        layout = self.layout
        if layout.in_f_string(subject) and any(
            re.search(r"""["'\\{}]""", each.text)
            for each in self.replacements
            if each.rank == Rank.INLINE
        ):
            raise NoEdit
        for replacement, claim in self.speller.replacements():
            self.replacements.append(replacement)
            self.claims.add(claim)
        # The sort is stable, so insertions at one place stay in the order in which they were made.
        own = sorted(self.replacements, key=lambda each: each[:3])
        joined: list[Replacement] = []
        for each in own:
            if joined and each[:3] == joined[-1][:3] and each.rank in (Rank.INLINE, Rank.CLOSING):
                each = each._replace(text=joined.pop().text + each.text)
            joined.append(each)
        joined = [each for each in joined if layout.text[each.start : each.end] != each.text]
        if not joined or any(one.end > other.start for one, other in pairwise(joined)):
            raise NoEdit
        if not (self.goes_first or isinstance(subject, ast.alias)):
            self.claims.add((Span.of(subject), tuple(joined)))
        return Edit(
            tuple(joined),
            written_lines(layout.text, joined),
            next(iter(self.doubts), ""),
            tuple(self.doubts_if),
            frozenset(self.claims),
            frozenset(self.mends),
            self.goes_first,
        )
