"""Where the nodes of a file's syntax tree stand in the text that the user wrote."""

import ast
import re
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from itertools import accumulate

from tfrepro.analysis.source import Parsed, Source
from tfrepro.analysis.uses import Span
from tfrepro.rules.rewrites.edits import Rank, Replacement

Range = tuple[int, int]

_COMMA = re.compile(r"[ \t]*,[ \t]*")
_REST_OF_A_LINE = re.compile(r"[ \t]*;?[ \t]*(#.*)?$", re.MULTILINE)
_OTHER_PROGRAM = re.compile(r"\s*%%(writefile|file|script|python\d?)\b")


class NoEdit(Exception):
    """The code is written in a way that this rewrite cannot be trusted with."""


class Layout:
    def __init__(self, source: Source, parsed: Parsed) -> None:
        self.source, self.parsed, self.text = source, parsed, source.text

    def range(self, node: ast.AST) -> Range:
        line, column, end_line, end_column = Span.of(node)
        start, end = self._offset(line, column), self._offset(end_line, end_column)
        if self.in_f_string(node) and not _is_text_of(self.text[start:end], node):
            raise NoEdit  # before Python 3.12, positions in there can be wrong
        return start, end

    def text_of(self, node: ast.AST) -> str:
        start, end = self.range(node)
        return self.text[start:end]

    def _offset(self, line: int, column: int) -> int:
        """From the line's end, since a cell's indentation or a magic was taken off its start."""
        own, read = self.source.lines[line - 1], self.parsed.lines[line - 1].encode()
        rest = read[column:].decode(errors="replace")
        if column > len(read) or not own.endswith(rest):
            raise NoEdit
        return self._line_starts[line - 1] + len(own) - len(rest)

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.source.lines)]

    @cached_property
    def prefers_single_quotes(self) -> bool:
        return self.text.count("'") > self.text.replace('"""', "").count('"')

    @cached_property
    def squeezed(self) -> str:
        """The code without its comment lines, and with one space between any two words."""
        return " ".join(re.sub(r"(?m)^\s*#.*", "", self.text).split())

    def line_start(self, offset: int) -> int:
        return self.text.rfind("\n", 0, offset) + 1

    def line_end(self, offset: int) -> int:
        end = self.text.find("\n", offset)
        return len(self.text) if end < 0 else end

    @cached_property
    def parents(self) -> dict[ast.AST, ast.AST]:
        parents: dict[ast.AST, ast.AST] = {}
        nodes: list[ast.AST] = [self.parsed.tree]
        for node in nodes:  # the list grows as it is read
            for value in vars(node).values():  # twice as fast as `ast.iter_child_nodes`
                for child in value if type(value) is list else (value,):
                    if isinstance(child, ast.AST) and child._fields:
                        parents[child] = node
                        nodes.append(child)
        return parents

    def ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        """Up to its statement, which is the last."""
        while not isinstance(node, ast.stmt) and node in self.parents:
            yield (node := self.parents[node])

    def statement(self, node: ast.AST) -> ast.stmt:
        found = [node, *self.ancestors(node)][-1]
        if not isinstance(found, ast.stmt):
            raise NoEdit
        return found

    def enclosing(self, node: ast.AST) -> Iterator[ast.stmt]:
        """The statements that a node is in, from the innermost."""
        while node in self.parents:
            if isinstance(node, ast.stmt):
                yield node
            node = self.parents[node]

    def block(self, statement: ast.stmt) -> list[ast.stmt]:
        parent = self.parents[statement]
        blocks = (getattr(parent, name, ()) for name in ("body", "orelse", "finalbody"))
        return next(list(each) for each in blocks if statement in each)

    def in_f_string(self, node: ast.AST) -> bool:
        return any(isinstance(each, ast.JoinedStr) for each in self.ancestors(node))

    def program(self, line: int) -> int:
        """The cell of a line that a notebook hands to another Python. Otherwise 0."""
        cell = self.source.place("", line).cell
        is_apart = cell and _OTHER_PROGRAM.match(
            self.text, self._line_starts[self.source.cell_starts[cell - 1]]
        )
        return cell if is_apart else 0

    def replace(self, start: int, end: int, text: str, rank: Rank = Rank.INLINE) -> Replacement:
        if self.text.count("#", start, end) > text.count("#"):
            raise NoEdit  # a comment would be lost
        return Replacement(start, end, rank, text)

    def starts_line(self, offset: int) -> bool:
        return not self.text[self.line_start(offset) : offset].strip()

    def stands_alone(self, statement: ast.stmt) -> bool:
        start, end = self.range(statement)
        return self.starts_line(start) and bool(_REST_OF_A_LINE.match(self.text, end))

    def before(self, statement: ast.stmt, code: str, rank: Rank) -> Replacement:
        """Above the comments that accept a finding, which speak of the line that follows them."""
        decorators = getattr(statement, "decorator_list", ())
        start = self.range(decorators[0])[0] - 1 if decorators else self.range(statement)[0]
        if not self.starts_line(start):
            raise NoEdit
        at = self.line_start(start)
        lines = self._indented(code, self.text[at:start])
        while at and re.match(r"\s*#\s*tfrepro:", self.text[self.line_start(at - 1) : at]):
            at = self.line_start(at - 1)
        return Replacement(at, at, rank, f"{lines}\n")

    def after(self, statement: ast.stmt, code: str, rank: Rank) -> Replacement:
        if not self.stands_alone(statement):
            raise NoEdit
        start, end = self.range(statement)
        lines = self._indented(code, self.text[self.line_start(start) : start])
        return Replacement(self.line_end(end), self.line_end(end), rank, f"\n{lines}")

    def _indented(self, code: str, indent: str) -> str:
        step = "\t" if "\t" in indent or (not indent and "\n\t" in self.text) else "    "
        lines = (re.sub(r"(?<![^ ]) {4}", step, line) for line in code.split("\n"))
        return "\n".join(indent + line if line else "" for line in lines)

    def without_statement(self, statement: ast.stmt) -> Replacement:
        start, end = self.range(statement)
        is_last = (
            len(self.block(statement)) == 1 and self.parents[statement] is not self.parsed.tree
        )
        if is_last or not self.stands_alone(statement):
            return self.replace(start, end, "pass")
        return self._without(start, end)

    def _without(self, start: int, end: int) -> Replacement:
        """With its line, or the space before it, if nothing follows it there."""
        line_start, line_end = self.line_start(start), self.line_end(end)
        if rest := self.text[end:line_end].lstrip():
            return self.replace(start, line_end - len(rest), "")
        if not self.starts_line(start):
            return self.replace(line_start + len(self.text[line_start:start].rstrip()), end, "")
        following = self.text.count("\n", 0, line_end) + 1
        if following < len(self.source.lines) and following not in self.source.cell_starts:
            return self.replace(line_start, line_end + 1, "")
        return self.replace(line_start, line_end, "")

    def without_items(self, items: Sequence[Range], dropped: Collection[int]) -> list[Replacement]:
        """Takes some items out of a list with commas, and leaves its comments."""
        last_kept = max((at for at in range(len(items)) if at not in dropped), default=-1)
        found, singly = [], sorted(dropped)
        tail = items[last_kept][1], items[-1][1]
        if 0 <= last_kept < len(items) - 1 and "#" not in self.text[slice(*tail)]:
            found, singly = [self.replace(*tail, "")], [at for at in singly if at < last_kept]
        for at in singly:
            start, end = items[at]
            comma = _COMMA.match(self.text, end)
            if not comma and at < len(items) - 1:
                raise NoEdit  # its comma starts the next line
            found.append(self._without(start, comma.end() if comma else end))
        return _merged(found)


def _merged(deletions: list[Replacement]) -> list[Replacement]:
    merged: list[Replacement] = []
    for each in sorted(deletions):
        if merged and each.start <= merged[-1].end:
            merged[-1] = merged[-1]._replace(end=max(each.end, merged[-1].end))
        else:
            merged.append(each)
    return merged


def _is_text_of(text: str, node: ast.AST) -> bool:
    try:
        return ast.unparse(ast.parse(text)) == ast.unparse(node)
    except SyntaxError:
        return False
