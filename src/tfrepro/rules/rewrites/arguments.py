"""A call's arguments by their parameters, and where each stands in the text."""

import ast
import re
from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

from tfrepro.census.facts import Signature
from tfrepro.rules.rewrites.draft import Draft
from tfrepro.rules.rewrites.edits import Rank
from tfrepro.rules.rewrites.layout import NoEdit, Range

_SPACE = r"(?:\s|\\\n|#.*)"
_TO_THE_NEXT = re.compile(rf"(?:{_SPACE}|\))*+[(,]{_SPACE}*+")
_CLOSING = re.compile(rf"{_SPACE}*+\)")
_OWN_LINE = re.compile(r"[ \t]*,[ \t]*(#.*)?\n")


class Given(NamedTuple):
    parameter: str
    """As the rewrite calls it. Empty where no signature says."""
    value: ast.expr
    keyword: ast.keyword | None
    position: int | None
    range: Range
    """With its keyword, and any brackets around it."""


class Call:
    """`renamed` has the rewrite's own names for the source's parameters."""

    def __init__(
        self, draft: Draft, node: ast.Call, signature: Signature, renamed: Mapping[str, str]
    ) -> None:
        self._draft, self._layout, self.node = draft, draft.layout, node
        self._signature, self._renamed = signature, renamed
        self.dropped: set[int] = set()
        self._added: list[str] = []

    @cached_property
    def given(self) -> list[Given]:
        layout, node = self._layout, self.node
        order = self._signature.positional
        found, at, close = [], layout.range(node.func)[1], layout.range(node)[1]
        every: list[ast.expr | ast.keyword] = [*node.args, *node.keywords]
        for each in sorted(every, key=layout.range):
            start, end = layout.range(each)
            opening = _TO_THE_NEXT.match(layout.text, at)
            if not opening:
                raise NoEdit
            start = min(start, opening.end())
            while (closing := _CLOSING.match(layout.text, end)) and closing.end() < close:
                end = closing.end()
            if isinstance(each, ast.keyword):
                name = each.arg or ""
                found.append(
                    Given(self._renamed.get(name, name), each.value, each, None, (start, end))
                )
            else:
                position = node.args.index(each)
                shifted = any(isinstance(a, ast.Starred) for a in node.args[: position + 1])
                name = "" if shifted else "".join(order[position : position + 1])
                found.append(
                    Given(self._renamed.get(name, name), each, None, position, (start, end))
                )
            at = end
        return found

    @property
    def is_complete(self) -> bool:
        starred = any(isinstance(each, ast.Starred) for each in self.node.args)
        return not starred and all(each.arg for each in self.node.keywords)

    def find(self, key: str) -> Given | None:
        """By its parameter, or by its position on the source."""
        order = self._signature.positional
        name = "".join(order[int(key) : int(key) + 1]) if key.isdecimal() else key
        name = self._renamed.get(name, name)
        found = [
            each
            for each in self.given
            if (name and each.parameter == name) or str(each.position) == key
        ]
        if len(found) > 1 or any(isinstance(each.value, ast.Starred) for each in found):
            raise NoEdit
        return next(iter(found), None)

    def default(self, name: str) -> str:
        """The source's, as code. Empty if it is no plain value."""
        defaults = self._signature.defaults
        own = (v for k, v in defaults.items() if self._renamed.get(k, k) == name and v is not None)
        value = next(own, None)
        return f'"{value}"' if isinstance(value, str) else "" if value is None else repr(value)

    def rename_keywords(self) -> None:
        for at, each in enumerate(self.given):
            old = each.keyword and each.keyword.arg
            if old and old != each.parameter and at not in self.dropped:
                self.find(each.parameter)  # refuses one that is given under both names
                start = each.range[0]
                replacement = self._layout.replace(start, start + len(old), each.parameter)
                self._draft.replacements.append(replacement)

    def name_from(self, position: int) -> None:
        for at, each in enumerate(self.given):
            if each.position is not None and each.position >= position:
                if not each.parameter:
                    raise NoEdit
                if at not in self.dropped:
                    self._draft.insert(each.range[0], f"{each.parameter}=")

    def drop(self, name: str) -> Given | None:
        found = self.find(name)
        if found and not found.keyword:
            raise NoEdit  # those after it would move
        self.dropped |= {self.given.index(found)} if found else set()
        return found

    def add(self, name: str, code: str) -> None:
        ends = [each.range[1] for each in self.given]
        if not self.is_complete or self._layout.range(self.node)[1] in ends:
            raise NoEdit  # a lone generator has the call's brackets for its own
        self._added.append(f"{name}={code}")

    def finish(self) -> None:
        layout, draft = self._layout, self._draft
        if self.dropped:
            items = [each.range for each in self.given]
            draft.replacements += layout.without_items(items, self.dropped)
        if not self._added:
            return
        kept = [each.range for at, each in enumerate(self.given) if at not in self.dropped]
        if not kept:
            draft.insert(layout.range(self.node)[1] - 1, ", ".join(self._added))
            return
        start, end = kept[-1]
        own_line = layout.starts_line(start) and _OWN_LINE.match(layout.text, end)
        if own_line and not self.dropped:
            indent = layout.text[layout.line_start(start) : start]
            lines = "".join(f"\n{indent}{each}," for each in self._added)
            draft.insert(own_line.end() - 1, lines, Rank.AFTER)
        else:
            draft.insert(end, "".join(f", {each}" for each in self._added), Rank.AFTER)
