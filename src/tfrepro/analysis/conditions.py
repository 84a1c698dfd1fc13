"""Works out the conditions that test a version, for an installation that the caller describes."""

import ast
import operator
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Protocol, cast

from packaging.version import Version

from tfrepro.analysis.names import plain
from tfrepro.analysis.scopes import Binding, Function, Guard, Imported, Scope, Test, only_imports

if TYPE_CHECKING:
    from tfrepro.analysis.values import Evaluator

Truth = Literal[True, False, "open", "unclear"]
"""`open` depends on something other than a version. `unclear` tests one in a way not understood."""


class Installation(Protocol):
    @property
    def constants(self) -> Mapping[str, object]:
        """Such as `tensorflow.__version__`. A function's result is under `name()`."""

    def has(self, name: str) -> bool | None:
        """Whether a module or a name exists. None if that is not known."""


class VersionInfo(NamedTuple):
    major: int
    minor: int
    micro: int


@dataclass(frozen=True)
class Nothing:
    """An installation of which nothing is known."""

    @property
    def constants(self) -> Mapping[str, object]:
        return {}

    def has(self, name: str) -> bool | None:
        return None


_PARSERS = ("version.parse", ".Version", "LooseVersion", "StrictVersion", "parse_version")
_BUILTINS: dict[str, Callable[..., object]] = {
    **{kind.__name__: kind for kind in (int, float, str, tuple, list, bool)},
    "map": lambda function, items: [function(item) for item in items],
}
_METHODS = {"split", "rsplit", "partition", "startswith", "endswith", "replace", "strip", "join"}
_FIELDS = {"major", "minor", "micro", "release", "base_version"}
_OPERATORS: dict[type, Callable[[Any, Any], object]] = {
    **{ast.Eq: operator.eq, ast.NotEq: operator.ne, ast.Lt: operator.lt, ast.LtE: operator.le},
    **{ast.Gt: operator.gt, ast.GtE: operator.ge, ast.Is: operator.is_, ast.IsNot: operator.is_not},
    **{ast.In: lambda a, b: a in b, ast.NotIn: lambda a, b: a not in b},
}
_DEEPEST = 30


class _Unknown(Exception):
    """`args[0]` says whether a version went into the value."""


class _Known(NamedTuple):
    value: Any
    from_version: bool = False
    is_version: bool = False
    """Whether it is made of a version itself, and was not just chosen by one."""


_Locals = Mapping[str, _Known]


class Conditions:
    def __init__(self, evaluator: "Evaluator", installation: Installation) -> None:
        self._evaluator, self._installation = evaluator, installation
        self._depth = 0
        self._called: set[Scope] = set()

    def reaches(self, guard: Guard) -> Truth:
        """Whether code runs: True only if versions alone decide that it does."""
        return _all(map(self._passes, guard.tests))

    def has_failed(self, guard: Guard) -> bool:
        """Whether each `try` whose `except` holds the code is known to fail."""
        tries = (test for test in guard.tests if not isinstance(test.node, ast.expr))
        return all(self._passes(test) is True for test in tries if not test.result)

    def possible(self, bindings: list[Binding]) -> list[Binding]:
        """Of bindings that may hold, latest first, those that the versions leave."""
        found = []
        for binding in bindings:
            truth = self.reaches(binding.guard) if binding.guard.tests else "open"
            found += [binding] if truth is not False else []
            if truth is True:
                break
        return found

    def _passes(self, test: Test) -> Truth:
        node, scope = test.node, test.scope

        def work_out() -> Truth:
            return self._truth(node, scope) if isinstance(node, ast.expr) else self._imports(node)

        meanwhile: Truth = "open"
        truth: Truth = self._evaluator.once(scope.module, (self, node), meanwhile, work_out)
        return truth if test.result else _not(truth)

    def _imports(self, node: ast.Try | ast.TryStar) -> Truth:
        names = []
        for each in node.body:
            if isinstance(each, ast.Import):
                names += [alias.name for alias in each.names]
            elif isinstance(each, ast.ImportFrom):
                base = "." * each.level + (each.module or "")
                names += [f"{base}.{alias.name}".removesuffix(".*") for alias in each.names]
        found = [self._installation.has(name) for name in names]
        return False if False in found else (all(found) and only_imports(node.body)) or "open"

    def _truth(self, node: ast.expr, scope: Scope) -> Truth:
        match node:
            case ast.BoolOp(op=ast.And()):
                return _all(self._truth(part, scope) for part in node.values)
            case ast.BoolOp():
                return _not(_all(_not(self._truth(part, scope)) for part in node.values))
            case ast.UnaryOp(op=ast.Not()):
                return _not(self._truth(node.operand, scope))
        try:
            known = self._value(node, scope, {})
        except _Unknown as unknown:
            return "unclear" if unknown.args[0] else "open"
        return bool(known.value) if known.from_version else "open"

    def _value(self, node: ast.expr, scope: Scope, own: _Locals) -> _Known:
        if self._depth > _DEEPEST:
            raise _Unknown(False)
        self._depth += 1
        try:
            return self._evaluate(node, scope, own)
        finally:
            self._depth -= 1

    def _evaluate(self, node: ast.expr, scope: Scope, own: _Locals) -> _Known:
        def apply(function: Callable[..., object], *parts: ast.expr | None) -> _Known:
            return self._applied(function, parts, scope, own)

        match node:
            case ast.Constant():
                return _Known(node.value)
            case ast.Name(id=name) if name in own:
                return own[name]
            case ast.Name() | ast.Attribute():
                return self._named(node, scope, own)
            case ast.Tuple() | ast.List() | ast.Set():
                kind = tuple if isinstance(node, ast.Tuple) else list
                return apply(lambda *items: kind(items), *node.elts)
            case ast.Subscript():
                return apply(operator.getitem, node.value, node.slice)
            case ast.Slice():
                return apply(slice, node.lower, node.upper, node.step)
            case ast.UnaryOp(op=ast.Not() | ast.USub()):
                return apply(
                    operator.not_ if type(node.op) is ast.Not else operator.neg, node.operand
                )
            case ast.BoolOp():
                joined = all if isinstance(node.op, ast.And) else any
                return apply(lambda *parts: joined(parts), *node.values)
            case ast.Compare():
                tests = [_OPERATORS[type(each)] for each in node.ops]

                def compared(*sides: object) -> bool:
                    return all(_compare(test, *sides[at : at + 2]) for at, test in enumerate(tests))

                return apply(compared, node.left, *node.comparators)
            case ast.Call():
                return self._call(node, scope, own)
            case ast.ListComp(generators=[loop]) | ast.GeneratorExp(generators=[loop]):
                items = self._applied(list, [loop.iter], scope, own)
                if loop.ifs or not isinstance(loop.target, ast.Name) or not items.from_version:
                    raise _Unknown(items.is_version)
                rounds = (
                    {**own, loop.target.id: items._replace(value=item)} for item in items.value
                )
                return items._replace(value=[self._value(node.elt, scope, r).value for r in rounds])
        return apply(_fail, *(n for n in ast.iter_child_nodes(node) if isinstance(n, ast.expr)))

    def _applied(
        self,
        function: Callable[..., object],
        parts: Iterable[ast.expr | None],
        scope: Scope,
        own: _Locals,
    ) -> _Known:
        values, from_version, is_version, complete = [], False, False, True
        for part in parts:
            try:
                known = self._value(part, scope, own) if part else _Known(None)
                values.append(known.value)
                from_version |= known.from_version
                is_version |= known.is_version
            except _Unknown as unknown:
                is_version, complete = is_version or unknown.args[0], False
        try:
            value = (function if complete else _fail)(*values)
        except (TypeError, ValueError, LookupError, AttributeError, ArithmeticError):
            raise _Unknown(is_version) from None
        return _Known(value, from_version, is_version and not isinstance(value, bool))

    def _named(self, node: ast.Name | ast.Attribute, scope: Scope, own: _Locals) -> _Known:
        name = self._library_name(node, scope)
        if plain(name) in self._installation.constants:
            return _Known(self._installation.constants[plain(name)], True, True)
        if name in _BUILTINS:
            return _Known(_BUILTINS[name])
        if isinstance(node, ast.Name):
            return self._bound(scope.lookup(node.id, (node.lineno, node.col_offset)))
        match self._evaluator.values(node.value, scope):
            case [Path() as path]:
                return self._member(path, node.attr)
        field = operator.attrgetter(node.attr) if node.attr in _FIELDS else _fail
        return self._applied(field, [node.value], scope, own)

    def _member(self, path: Path | None, name: str) -> _Known:
        module = path and self._evaluator.project.module(path)
        return self._bound(module.scope.live(name) if module else [])

    def _bound(self, bindings: list[Binding]) -> _Known:
        """Each value is worked out once, since one may be built from another many times over."""
        possible = self.possible(bindings)
        chosen = len(possible) < len(bindings)
        if len(possible) != 1:
            raise _Unknown(any(self.reaches(each.guard) == "unclear" for each in possible))
        source, scope = possible[0].source, possible[0].scope

        def work_out() -> _Known | bool:
            try:
                if isinstance(source, Imported) and source.name:
                    path = self._evaluator.project.locate(source, scope.module.path)
                    return self._member(path, source.name)
                return self._value(source, scope, {}) if isinstance(source, ast.expr) else False
            except _Unknown as unknown:
                return bool(unknown.args[0])

        meanwhile = cast(_Known | bool, False)
        known = self._evaluator.once(scope.module, (self, "value", source), meanwhile, work_out)
        if isinstance(known, bool):
            raise _Unknown(known)
        return known._replace(from_version=known.from_version or chosen)

    def _call(self, node: ast.Call, scope: Scope, own: _Locals) -> _Known:
        name, arguments = self._library_name(node.func, scope), node.args
        texts = [str(each.value) for each in arguments if isinstance(each, ast.Constant)]
        if (key := f"{plain(name)}({', '.join(texts)})") in self._installation.constants:
            return _Known(self._installation.constants[key], True, True)
        if name == "hasattr" and len(arguments) == 2 and texts:
            exists = self._installation.has(f"{self._library_name(arguments[0], scope)}.{texts[0]}")
            if exists is None:
                raise _Unknown(False)
            return _Known(exists, True)
        function = Version if name.endswith(_PARSERS) else _BUILTINS.get(name)
        if function:
            return self._applied(function, arguments, scope, own)
        if isinstance(node.func, ast.Attribute) and node.func.attr in _METHODS:
            method = getattr(str, node.func.attr)
            return self._applied(method, [node.func.value, *arguments], scope, own)
        match self._evaluator.values(node.func, scope):
            case [Scope(returns=[Binding(ast.expr() as result)]) as helper] if isinstance(
                helper.node, Function
            ):
                return self._helper(helper, result, node, scope, own)
        owner = [node.func.value] if isinstance(node.func, ast.Attribute) else []
        return self._applied(_fail, [*owner, *arguments], scope, own)

    def _helper(
        self, helper: Scope, result: ast.expr, call: ast.Call, scope: Scope, own: _Locals
    ) -> _Known:
        """One of the user's functions that has a single `return`."""
        assert isinstance(helper.node, Function)
        given = {}
        for parameter, argument in zip(helper.node.args.args, call.args, strict=False):
            given[parameter.arg] = self._value(argument, scope, own)
        if helper in self._called:
            raise _Unknown(False)
        self._called.add(helper)
        try:
            return self._value(result, helper, given)
        finally:
            self._called.remove(helper)

    def _library_name(self, node: ast.expr, scope: Scope) -> str:
        values = self._evaluator.values(node, scope)
        names = {each.lstrip("~") for each in values if type(each) is str}
        return names.pop() if len(names) == 1 else ""


def _compare(test: Callable[[Any, Any], object], left: object, right: object) -> object:
    """LooseVersion can be compared with a text."""
    if isinstance(left, Version) and isinstance(right, str):
        right = Version(right)
    return test(left, right)


def _fail(*_: object) -> object:
    raise ValueError


def _not(truth: Truth) -> Truth:
    return not truth if isinstance(truth, bool) else truth


def _all(truths: Iterable[Truth]) -> Truth:
    found = set(truths)
    gravest: tuple[Truth, ...] = (False, "unclear", "open")
    return next((truth for truth in gravest if truth in found), True)
