"""One pass over a module's statements: which names are bound where, and under what guard."""

import ast
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, TypeAlias

Position = tuple[int, int]
_Located = ast.stmt | ast.expr
Function = ast.FunctionDef | ast.AsyncFunctionDef

START: Position = (0, 0)
END: Position = (sys.maxsize, 0)

_SHIM_ERRORS = {"ImportError", "ModuleNotFoundError", "AttributeError", "TypeError", "ValueError"}
_SHIM_STATEMENTS = 2


class Test(NamedTuple):
    """An `if`'s condition, or a `try` whose imports succeed, and the result that leads here."""

    node: ast.expr | ast.Try | ast.TryStar
    scope: "Scope"
    result: bool


class Guard(NamedTuple):
    """Why code may never run, or never fail."""

    tests: tuple[Test, ...] = ()
    catches: frozenset[str] = frozenset()
    """The errors that a `try` around it copes with."""
    fallback: bool = False
    """Whether it is in the `except` of such a `try`."""

    def given(
        self, node: "ast.expr | ast.Try | ast.TryStar", scope: "Scope", result: bool
    ) -> "Guard":
        return self._replace(tests=(*self.tests, Test(node, scope, result)))


UNGUARDED = Guard()


class Imported(NamedTuple):
    module: str
    level: int = 0
    name: str = ""


class Parameter(NamedTuple):
    name: str
    position: int | None
    annotation: ast.expr | None
    default: ast.expr | None


class Element(NamedTuple):
    """One of the things that an expression holds."""

    of: ast.expr


Origin: TypeAlias = "ast.expr | Imported | Parameter | Element | Scope | None"


class Binding(NamedTuple):
    source: Origin
    scope: "Scope"
    start: Position = START
    certain_until: int = sys.maxsize
    """The last line of its block. Past that, an earlier binding may hold instead."""
    guard: Guard = UNGUARDED


class Site(NamedTuple):
    node: ast.AST
    scope: "Scope"
    guard: Guard


@dataclass(eq=False, slots=True)
class Scope:
    module: "Module"
    node: ast.AST
    parent: "Scope | None" = None
    bindings: dict[str, list[Binding]] = field(default_factory=dict)
    fields: dict[str, list[Binding]] = field(default_factory=dict)
    """Of a class: what its methods assign to `self`."""
    returns: list[Binding] = field(default_factory=list)

    @property
    def owner(self) -> "Scope | None":
        """The class of a method."""
        is_method = isinstance(self.node, Function) and self.parent
        return self.parent if is_method and isinstance(is_method.node, ast.ClassDef) else None

    def outwards(self) -> Iterator["Scope"]:
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.parent

    def live(self, name: str, at: Position = END) -> list[Binding]:
        """The bindings in this scope that may hold at a position, latest first."""
        found = []
        for binding in reversed(self.bindings.get(name, ())):
            if binding.start <= at:
                found.append(binding)
                if at[0] <= binding.certain_until:
                    break
        return found

    def lookup(self, name: str, at: Position) -> list[Binding]:
        for scope in self.outwards():
            visible = scope is self or not isinstance(scope.node, ast.ClassDef)
            if visible and (found := scope.live(name, at)):
                return found
            if isinstance(scope.node, Function):
                at = END  # a function runs after the code around it
        return []


class Module:
    def __init__(self, path: Path, tree: ast.Module, runs: Sequence[str] = ()) -> None:
        self.path = path
        self.runs = runs
        self.scope = Scope(self, tree)
        self.stars: list[Imported] = []
        self.imports: list[tuple[Imported, Site]] = []
        self.assignments: dict[Site, ast.expr] = {}
        """Each attribute, or item with a literal key, that is assigned to, with its value."""
        self.discarded: set[ast.AST] = set()
        self.expressions: list[tuple[ast.AST | None, Scope, Guard]] = []
        """The outermost ones, which `sites` searches."""
        self.scopes = [self.scope]
        self._block(tree.body, self.scope, UNGUARDED, sys.maxsize)

    def scope_of(self, node: ast.expr) -> Scope:
        """The innermost function or class around a node."""
        around = (
            scope
            for scope in reversed(self.scopes)
            if isinstance(scope.node, Function | ast.ClassDef)
            and scope.node.body[0].lineno <= node.lineno <= (scope.node.end_lineno or 0)
        )
        return next(around, self.scope)

    def close(self) -> None:
        """Let go of the syntax tree. Left to the cycle collector, it costs more than the parse."""
        for scope in self.scopes:
            del scope.node, scope.bindings, scope.fields, scope.returns
        vars(self).clear()

    def _block(self, body: Sequence[ast.stmt], scope: Scope, guard: Guard, end: int = 0) -> None:
        for statement in body:
            self._statement(statement, scope, guard, end or body[-1].end_lineno or 0)
            if type(statement) is ast.If and type(statement.body[-1]) in (ast.Return, ast.Continue):
                guard = guard.given(statement.test, scope, False)

    def _statement(self, node: ast.stmt, scope: Scope, guard: Guard, end: int) -> None:
        """The two kinds that make up most code come first, and by the shortest way."""
        if type(node) is ast.Expr:
            self.discarded.add(node.value)
            self.expressions.append((node.value, scope, guard))
        elif type(node) is ast.Assign:
            self._assign(node.targets, node.value, scope, guard, end)
        else:
            self._other(node, scope, guard, end)

    def _assign(
        self, targets: list[ast.expr], value: ast.expr, scope: Scope, guard: Guard, end: int
    ) -> None:
        self.expressions.append((value, scope, guard))
        for target in targets:
            self._bind(target, Binding(value, scope, _end_of(value), end, guard))
            if type(target) is not ast.Name:
                self.expressions.append((target, scope, guard))

    def _other(self, node: ast.stmt, scope: Scope, guard: Guard, end: int) -> None:
        def bind(target: "ast.expr | str", source: Origin, after: _Located = node) -> None:
            self._bind(target, Binding(source, scope, _end_of(after), end, guard))

        def read(*expressions: "ast.AST | None") -> None:
            self.expressions += [(each, scope, guard) for each in expressions]

        match node:
            case ast.AnnAssign():
                if node.value:
                    self._assign([node.target], node.value, scope, guard, end)
            case ast.Import():
                for alias in node.names:
                    bound = alias.name if alias.asname else alias.name.partition(".")[0]
                    bind(alias.asname or bound, Imported(bound))
                    self.imports.append((Imported(alias.name), Site(alias, scope, guard)))
            case ast.ImportFrom():
                for alias in node.names:
                    name = alias.name.strip("*")
                    imported = Imported(node.module or "", node.level, name)
                    if name:
                        bind(alias.asname or name, imported)
                    else:
                        self.stars.append(imported)
                    self.imports.append((imported, Site(alias, scope, guard)))
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                self.scopes.append(inner := Scope(self, node, scope))
                bind(node.name, inner)
                read(*node.decorator_list)
                if isinstance(node, ast.ClassDef):
                    read(*node.bases, *node.keywords)
                else:
                    read(*node.args.defaults, *node.args.kw_defaults)
                    _bind_parameters(node.args, inner)
                    guard = guard._replace(catches=frozenset())  # it is called from elsewhere
                self._block(node.body, inner, guard, sys.maxsize)
            case ast.Return() if node.value:
                read(node.value)
                scope.returns.append(Binding(node.value, scope, guard=guard))
            case ast.If() | ast.While():
                read(node.test)
                if not _never_runs(node.test):
                    self._block(node.body, scope, guard.given(node.test, scope, True))
                self._block(node.orelse, scope, guard.given(node.test, scope, False))
            case ast.For() | ast.AsyncFor():
                read(node.iter)
                bind(node.target, Element(node.iter), node.iter)
                self._block(node.body, scope, guard)
                self._block(node.orelse, scope, guard)
            case ast.With() | ast.AsyncWith():
                for item in node.items:
                    read(item.context_expr)
                    if item.optional_vars:
                        bind(item.optional_vars, item.context_expr, item.context_expr)
                self._block(node.body, scope, guard, end)
            case ast.Try() | ast.TryStar():
                caught = _coped_with(node)
                tried = guard.given(node, scope, True) if caught else guard
                failed = guard.given(node, scope, False)._replace(fallback=True)
                self._block(node.body, scope, tried._replace(catches=guard.catches | caught))
                for handler in node.handlers:
                    self._block(handler.body, scope, failed if caught else guard)
                self._block(node.orelse, scope, tried)
                self._block(node.finalbody, scope, guard, end)
            case ast.Match():
                read(node.subject)
                for case in node.cases:
                    read(case.guard)
                    self._block(case.body, scope, guard)
            case ast.AugAssign(op=ast.Add(), target=ast.Name()):
                read(node.value)
                bind(node.target, ast.BinOp(node.target, node.op, node.value))
            case _:
                read(*ast.iter_child_nodes(node))

    def _bind(self, target: ast.expr | str, binding: Binding) -> None:
        scope, source = binding.scope, binding.source
        match target:
            case str(name) | ast.Name(id=name):
                scope.bindings.setdefault(name, []).append(binding)
            case ast.Attribute() if isinstance(source, ast.expr):
                self.assignments[Site(target, scope, binding.guard)] = source
                if scope.owner and isinstance(target.value, ast.Name) and target.value.id == "self":
                    scope.owner.fields.setdefault(target.attr, []).append(binding)
            case ast.Subscript(slice=ast.Constant(value=str())) if isinstance(source, ast.expr):
                self.assignments[Site(target, scope, binding.guard)] = source
            case ast.Tuple(elts=parts) | ast.List(elts=parts):
                paired = isinstance(source, ast.Tuple) and len(source.elts) == len(parts)
                for index, part in enumerate(parts):
                    own = source.elts[index] if paired and isinstance(source, ast.Tuple) else None
                    self._bind(part, binding._replace(source=own))


def inline_scope(node: ast.AST, parent: Scope) -> Scope:
    """The scope of a lambda or a comprehension."""
    scope = Scope(parent.module, node, parent)
    if isinstance(node, ast.Lambda):
        _bind_parameters(node.args, scope)
    for generator in getattr(node, "generators", ()):
        source = Element(generator.iter) if isinstance(generator.target, ast.Name) else None
        for name in ast.walk(generator.target):
            if isinstance(name, ast.Name):
                scope.bindings[name.id] = [Binding(source, parent)]
    return scope


def _bind_parameters(arguments: ast.arguments, scope: Scope) -> None:
    ordered = [*arguments.posonlyargs, *arguments.args]
    defaults = dict(zip(reversed(ordered), reversed(arguments.defaults), strict=False))
    defaults |= {
        a: d for a, d in zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True) if d
    }
    positions = {argument: position for position, argument in enumerate(ordered)}
    for each in filter(None, [*ordered, *arguments.kwonlyargs, arguments.vararg, arguments.kwarg]):
        parameter = Parameter(each.arg, positions.get(each), each.annotation, defaults.get(each))
        scope.bindings[each.arg] = [Binding(parameter, scope)]


def _end_of(node: _Located) -> Position:
    return node.end_lineno or 0, node.end_col_offset or 0


def _never_runs(test: ast.expr) -> bool:
    return "TYPE_CHECKING" in (getattr(test, "id", None), getattr(test, "attr", None))


def only_imports(body: Sequence[ast.stmt]) -> bool:
    return all(isinstance(each, ast.Import | ast.ImportFrom) for each in body)


def _coped_with(node: ast.Try | ast.TryStar) -> frozenset[str]:
    """What a `try` catches to cope with other versions, and not to log or explain a failure."""
    coping = [each for each in node.handlers if not _gives_up(each.body[-1])]
    caught = {getattr(part, "id", "") for h in coping if h.type for part in ast.walk(h.type)}
    catches_all = "Exception" in caught or any(each.type is None for each in coping)
    # Around more than a line or two, it ends the work that failed and does not replace it.
    if only_imports(node.body) or len(node.body) <= _SHIM_STATEMENTS:
        return frozenset({"Exception"} if catches_all else caught & _SHIM_ERRORS)
    return frozenset(caught & _SHIM_ERRORS - {"ValueError"})


def _gives_up(last: ast.stmt) -> bool:
    called = getattr(getattr(last, "value", None), "func", None)
    name = getattr(called, "attr", None) or getattr(called, "id", None)
    return isinstance(last, ast.Raise) or name in ("exit", "quit", "_exit")
