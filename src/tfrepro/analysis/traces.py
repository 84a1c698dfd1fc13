"""The calls that a run has shown, written into a syntax tree so that the same rules judge them."""

import ast
import builtins
import copy
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import msgspec

from tfrepro.analysis.scopes import Function
from tfrepro.analysis.values import TRACED, UNKNOWN

_LIBRARIES = ("tensorflow", "keras", "tf_keras")
_TEXT = "'"


class Call(msgspec.Struct, frozen=True):
    """A value is a name as `values` spells it, or a quote and then a text."""

    line: int
    owner: str
    """A module, a class or an instance, as `keras.metrics.Mean()`, in the package that ran."""
    word: str
    """Empty where the instance itself is called."""
    is_property: bool = False
    positional: tuple[str, ...] = ()
    keywords: tuple[tuple[str, str], ...] = ()
    named: tuple[tuple[str, str, bool], ...] = ()
    """The parameters of which a frame does not tell whether they came by position or keyword:
    each name, its value, and whether that differs from the default."""


@dataclass(frozen=True)
class Trace:
    files: dict[Path, list[Call]] = field(default_factory=dict)
    dependencies: dict[Path, str] = field(default_factory=dict)
    """Those of the files that are not the user's, each with the name to show."""

    @property
    def count(self) -> int:
        return sum(map(len, self.files.values()))


class _Statement(NamedTuple):
    node: ast.stmt
    block: list[ast.stmt]
    is_tried: bool
    """Whether the block is the body of a `try`."""
    function: ast.AST
    """The one around it, or the module."""


class _Spot(NamedTuple):
    """A call or an attribute in the source, with the tests of each `x if test else y` around it."""

    node: ast.Call | ast.Attribute
    statement: _Statement
    tests: tuple[tuple[ast.expr, bool], ...]


def graft(tree: ast.Module, calls: Sequence[Call]) -> dict[ast.AST, ast.expr | None]:
    """Put a statement for each call before the one that made it.

    Returns the nodes of the calls, each with the source's own node where that is certain.
    """
    if not calls:
        return {}
    file, grafted = _File(tree), dict[ast.AST, ast.expr | None]()
    added: dict[ast.stmt, tuple[_Statement, list[ast.stmt]]] = {}
    for call in dict.fromkeys(calls):
        spot, is_real = file.locate(call)
        if not spot or file.has_asked_for(call.word, spot):
            continue
        node = file.expression(call, spot.node, is_real)
        grafted |= {n: None for n in ast.walk(node) if isinstance(n, ast.Call | ast.Attribute)}
        if is_real and node in grafted:
            grafted[node] = spot.node
            if (
                isinstance(node, ast.Call)
                and isinstance(spot.node, ast.Call)
                and node.func in grafted
            ):
                grafted[node.func] = spot.node.func
        added.setdefault(spot.statement.node, (spot.statement, []))[1].append(_guarded(node, spot))
    for (real, block, is_tried, _), new in added.values():
        at = block.index(real)
        # How much a `try` copes with depends on how many statements it has.
        block[at : at + 1] = (
            [ast.copy_location(ast.With([], [*new, real]), real)] if is_tried else [*new, real]
        )
    return grafted


class _File:
    def __init__(self, tree: ast.Module) -> None:
        self._spots: dict[int, list[_Spot]] = defaultdict(list)
        self._probes: dict[tuple[ast.AST, object], int] = {}
        """The line of the first statement in a function that asks whether a word is there."""
        self._imported: set[str] = set()
        """The variables that imports of the libraries bind."""
        self._roots: set[str] = set()
        for statement in _statements(tree, tree):
            self._read_import(statement.node)
            for spot in _spots(statement.node, statement, ()):
                for line in range(spot.node.lineno, (spot.node.end_lineno or 0) + 1):
                    self._spots[line].append(spot)
                match spot.node:
                    case ast.Call(ast.Name("hasattr"), [_, ast.Constant(word)]) | ast.Call(
                        ast.Name("getattr"), [_, ast.Constant(word), _]
                    ):
                        self._probes.setdefault((statement.function, word), statement.node.lineno)
                    case ast.Attribute(attr="keras"):
                        self._roots.add("tensorflow.keras")

    def _read_import(self, node: ast.stmt) -> None:
        if not isinstance(node, ast.Import | ast.ImportFrom) or vars(node).get("level"):
            return
        for alias in node.names:
            parts = f"{getattr(node, 'module', '')}.{alias.name}".strip(".").split(".")
            if parts[0] in _LIBRARIES:
                self._imported.add(alias.asname or alias.name.partition(".")[0])
                self._roots.add("tensorflow.keras" if "keras" in parts[1:] else parts[0])

    def has_asked_for(self, word: str, spot: _Spot) -> bool:
        """Code that has asked whether an attribute is there can do without it."""
        line = self._probes.get((spot.statement.function, word))
        return line is not None and line <= spot.statement.node.lineno

    def locate(self, call: Call) -> tuple[_Spot | None, bool]:
        """Where a call was made, and whether that is the very node or only one on its line."""
        kind = ast.Attribute if call.is_property else ast.Call
        spots = [spot for spot in self._spots[call.line] if isinstance(spot.node, kind)]
        if named := [spot for spot in spots if call.word and _word(spot.node) == call.word]:
            return named[-1], len(named) == 1
        # A property that the source does not spell was read on its behalf, as by `hasattr`.
        if call.is_property or not spots:
            return None, False
        if own := [spot for spot in spots if not _is_builtin(spot.node)]:
            return own[-1], len(own) == 1
        return spots[-1], False

    def expression(self, call: Call, near: ast.Call | ast.Attribute, is_real: bool) -> ast.expr:
        subject = near.func if isinstance(near, ast.Call) else near
        callee = self._value(call.owner)
        if is_real and not call.owner.endswith("()") and _variable(subject) in self._imported:
            # One function has several public names, and a later release may drop only some.
            callee = copy.deepcopy(subject)
        elif call.word:
            callee = ast.Attribute(callee, call.word, ast.Load())
        node = ast.copy_location(callee, subject)
        if isinstance(near, ast.Call):
            positional, keywords, is_complete = _arguments(call, near if is_real else None)
            given = [ast.keyword(name, self._value(value)) for name, value in keywords.items()]
            given += [] if is_complete else [ast.keyword(None, self._value(UNKNOWN))]
            node = ast.Call(node, list(map(self._value, positional)), given)
        return ast.fix_missing_locations(ast.copy_location(node, near))

    def _value(self, value: str) -> ast.expr:
        if value.startswith(_TEXT):
            return ast.Constant(value.removeprefix(_TEXT))
        container, bracket, item = value.rpartition("[")
        name = ast.Name(TRACED + container + bracket + self._as_imported(item), ast.Load())
        # A bare name would be taken for a variable, and two objects of one class for the same one.
        return ast.BoolOp(ast.Or(), [name])

    def _as_imported(self, name: str) -> str:
        """On the target, the way in which a file imports Keras decides which library it gets."""
        package, _, rest = name.partition(".")
        choices = {
            "keras": ("tf_keras", "keras", "tensorflow.keras"),
            "tf_keras": ("tf_keras", "tensorflow.keras", "tf_keras"),
        }.get(package)
        if not choices:
            return name
        return f"{next((root for root in choices if root in self._roots), choices[-1])}.{rest}"


def _arguments(call: Call, real: ast.Call | None) -> tuple[list[str], dict[str, str], bool]:
    """Those surely given by position, those surely given by keyword, and whether that is all."""
    positional, keywords = list(call.positional), dict(call.keywords)
    if not real:
        return positional, keywords, False
    spelled = {keyword.arg for keyword in real.keywords}
    has_more = None in spelled
    count = next((n for n, each in enumerate(real.args) if isinstance(each, ast.Starred)), None)
    is_starred, count = count is not None, len(real.args) if count is None else count
    if call.named and _word(real) == "__init__" and _variable(real.func):
        count -= 1  # `Base.__init__(self, ...)`
    positional += [value for _, value, _ in call.named[: max(count, 0)]]
    for at, (name, value, changed) in enumerate(call.named):
        if name in spelled or (at >= count and changed and has_more and not is_starred):
            keywords[name] = value
        elif at >= count and changed:
            has_more = True
    keywords |= {name: UNKNOWN for name in spelled if name and name not in keywords}
    # A default that was passed on cannot be told from one that was left out.
    return positional, keywords, not (call.named and (has_more or is_starred))


def _guarded(node: ast.expr, spot: _Spot) -> ast.stmt:
    real = spot.statement.node
    is_dropped = isinstance(real, ast.Expr) and real.value is spot.node
    new = ast.Expr(node) if is_dropped else ast.Assign([ast.Name("_", ast.Store())], node)
    guarded: ast.stmt = new
    for test, result in reversed(spot.tests):
        taken, other = [guarded], list[ast.stmt]([ast.Pass()])
        guarded = ast.If(test, taken, other) if result else ast.If(test, other, taken)
    return ast.fix_missing_locations(ast.copy_location(guarded, spot.node))


def _statements(parent: ast.AST, function: ast.AST) -> Iterator[_Statement]:
    function = parent if isinstance(parent, Function) else function
    for name in ("body", "handlers", "cases", "orelse", "finalbody"):
        block = getattr(parent, name, [])
        for node in block:
            if isinstance(node, ast.stmt):
                is_tried = name == "body" and isinstance(parent, ast.Try | ast.TryStar)
                yield _Statement(node, block, is_tried, function)
            yield from _statements(node, function)


def _spots(
    node: ast.AST, statement: _Statement, tests: tuple[tuple[ast.expr, bool], ...]
) -> Iterator[_Spot]:
    """Outermost first, and without those of inner statements."""
    if isinstance(node, ast.Call) or (
        isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Load)
    ):
        yield _Spot(node, statement, tests)
    for child in ast.iter_child_nodes(node):
        if isinstance(node, ast.IfExp) and child is not node.test:
            yield from _spots(child, statement, (*tests, (node.test, child is node.body)))
        elif not isinstance(child, ast.stmt):
            yield from _spots(child, statement, tests)


def _word(node: ast.expr) -> str:
    subject = node.func if isinstance(node, ast.Call) else node
    return getattr(subject, "attr", "") or getattr(subject, "id", "")


def _variable(node: ast.expr) -> str:
    """The one that a dotted name starts with."""
    return _variable(node.value) if isinstance(node, ast.Attribute) else getattr(node, "id", "")


def _is_builtin(node: ast.expr) -> bool:
    return isinstance(node, ast.Call) and hasattr(builtins, getattr(node.func, "id", ""))
