"""Turns a rewrite's code into the user's: their expressions, their imports and their quotes."""

import ast
import re
from collections import Counter
from collections.abc import Callable

from tfrepro.catalogue.rewrite import PLACEHOLDER
from tfrepro.rules.rewrites.draft import Draft
from tfrepro.rules.rewrites.edits import Rank
from tfrepro.rules.rewrites.imports import Speller
from tfrepro.rules.rewrites.layout import NoEdit

_TOKEN = re.compile(
    r"""\$\w+|"[^"\n]*"|#.*|(?<![\w.])(?:<keras>|tensorflow|numpy|random)(?:\.\w+)+"""
)
_ATOMS = (ast.Name, ast.Attribute, ast.Call, ast.Subscript, ast.List, ast.Dict, ast.JoinedStr)
_HAVE_EFFECTS = (ast.Call, ast.NamedExpr, ast.Await, ast.Yield, ast.YieldFrom)
_HARMLESS = re.compile(r"(\w+\.)*(cpu_count|len|int|float|bool|max|min|get|getenv)")
_HOLE = "\0"


class Templates:
    """`lookup` gives what a placeholder stands for: a node of the user's, or code."""

    def __init__(self, draft: Draft, root: str, lookup: Callable[[str], ast.expr | str]) -> None:
        self._draft, self._layout, self._root, self._lookup = draft, draft.layout, root, lookup
        self._copies = Counter[ast.expr]()
        self._removed: list[ast.expr] = []

    def code(
        self, template: str, speller: Speller | None = None, hole: ast.expr | None = None
    ) -> str:
        """With `hole`, a mark stands in place of that node."""

        def fill(token: re.Match[str]) -> str:
            word = token[0]
            if word.startswith('"'):
                return self._quoted(word)
            if word.startswith("#"):
                return word
            if not word.startswith("$"):
                return (speller or self._draft.speller).spell(self.rooted(word))
            found = self._lookup(word[1:])
            if isinstance(found, str):
                return self._quoted(found)
            self._copies[found] += found is not hole
            text = _HOLE if found is hole else self._layout.text_of(found)
            before, after = template[: token.start()].rstrip(), template[token.end() :]
            is_item = before[-1:] in "([,=" and after[:1] in ")],"
            is_atom = isinstance(found, _ATOMS) or (
                isinstance(found, ast.Constant) and after[:1] != "."
            )
            return text if is_item or is_atom else f"({text})"

        return _TOKEN.sub(fill, template)

    def rooted(self, name: str) -> str:
        if "<keras>" in name and not self._root:
            raise NoEdit
        return name.replace("<keras>", self._root)

    def put(self, node: ast.expr, template: str) -> None:
        """In place of a node. Where the template holds that node once, its text is left alone."""
        start, end = self._layout.range(node)
        if sum(self._lookup(key) is node for key in PLACEHOLDER.findall(template)) == 1:
            opening, _, closing = self.code(template, hole=node).partition(_HOLE)
            self._draft.insert(start, opening)
            self._draft.insert(end, closing, Rank.CLOSING)
        else:
            self._draft.replace_node(node, self.code(template))
            self.remove(node)

    def remove(self, node: ast.expr) -> None:
        self._removed.append(node)

    def check_effects(self) -> None:
        """An expression that may do something must run once, as it did."""
        gone = {each for node in self._removed for each in ast.walk(node)}
        for node, copies in self._copies.items():
            if copies + (node not in gone) > 1 and _has_effects(node):
                raise NoEdit

    def check_dropped(self, node: ast.expr) -> None:
        if not self._copies[node] and _has_effects(node):
            self._draft.doubts.append("the dropped argument makes a call, which may matter")

    def _quoted(self, code: str) -> str:
        return (
            code.replace('"', "'")
            if self._layout.prefers_single_quotes and "'" not in code
            else code
        )


def _has_effects(node: ast.expr) -> bool:
    return any(
        isinstance(each, _HAVE_EFFECTS)
        and not (isinstance(each, ast.Call) and _HARMLESS.fullmatch(ast.unparse(each.func)))
        for each in ast.walk(node)
    )
