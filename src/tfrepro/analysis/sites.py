"""A module's calls, attributes and names, filed by word. Most of a scan's time is spent here."""

import ast
from collections import defaultdict
from functools import cached_property
from typing import Any

from tfrepro.analysis.scopes import Guard, Module, Scope, Site, inline_scope

_INLINE_SCOPES = {ast.Lambda, ast.ListComp, ast.SetComp, ast.GeneratorExp, ast.DictComp}
_BARREN_FIELDS = {"ctx", "op", "ops", "arg", "is_async", "conversion", "type_comment", "str"}


class Sites:
    def __init__(self, module: Module) -> None:
        self.calls: list[Site] = []
        self.attributes: dict[str, list[Site]] = defaultdict(list)
        self.items: dict[str, list[Site]] = defaultdict(list)
        """Those that are read by a literal key."""
        self.yields: list[Site] = []
        self.names: dict[str, list[Site]] = defaultdict(list)
        """Kept only where `import *` may have brought them."""
        self._keep_names = bool(module.stars or module.runs)
        self._pending = list(module.expressions)
        while self._pending:
            self._search(*self._pending.pop())

    @cached_property
    def calls_by_word(self) -> dict[str, list[Site]]:
        """By the last word that they spell."""
        found = defaultdict(list)
        for site in self.calls:
            callee = vars(site.node)["func"]
            found[getattr(callee, "attr", None) or getattr(callee, "id", "")].append(site)
        return dict(found)

    def _search(self, root: ast.AST | None, scope: Scope, guard: Guard) -> None:
        nodes: list[Any] = [root]
        for node in nodes:  # the list grows as it is read
            kind = type(node)
            if kind is ast.Name:
                if self._keep_names:
                    self.names[node.id].append(Site(node, scope, guard))
            elif kind is ast.Attribute:
                if type(node.ctx) is ast.Load:
                    self.attributes[node.attr].append(Site(node, scope, guard))
                nodes.append(node.value)
            elif kind is ast.Call:
                self.calls.append(Site(node, scope, guard))
                nodes += (node.func, *node.args, *node.keywords)
            elif kind in _INLINE_SCOPES and node is not scope.node:
                self._pending.append((node, inline_scope(node, scope), guard))
            elif kind is ast.IfExp:
                nodes.append(node.test)
                for part, result in ((node.body, True), (node.orelse, False)):
                    self._pending.append((part, scope, guard.given(node.test, scope, result)))
            elif kind is list:
                nodes += node
            elif kind is ast.Subscript:
                key = getattr(node.slice, "value", None)
                if type(key) is str and type(node.ctx) is ast.Load:
                    self.items[key].append(Site(node, scope, guard))
                nodes += (node.value, node.slice)
            elif kind is ast.Yield:
                self.yields.append(Site(node, scope, guard))
                nodes.append(node.value)
            elif kind is not ast.Constant and isinstance(node, ast.AST):
                nodes += [getattr(node, f, None) for f in node._fields if f not in _BARREN_FIELDS]
