"""What a module does: each import, name, call and assignment, with what it may refer to."""

import ast
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from tfrepro.analysis.scopes import Function, Guard, Module, Parameter, Scope, Site
from tfrepro.analysis.sites import Sites
from tfrepro.analysis.surroundings import Surroundings
from tfrepro.analysis.values import (
    SHIMMED,
    TRACED,
    UNKNOWN,
    Container,
    Evaluator,
    Instance,
    Text,
    Values,
    roots_among,
)


class Span(NamedTuple):
    """As `ast` counts: lines from 1, and columns in bytes of UTF-8 from 0."""

    line: int
    column: int
    end_line: int
    end_column: int

    @classmethod
    def of(cls, node: ast.AST) -> "Span":
        own = vars(node)
        return cls(own["lineno"], own["col_offset"], own["end_lineno"], own["end_col_offset"])


@dataclass(frozen=True)
class Argument:
    node: ast.expr
    scope: Scope
    evaluator: Evaluator

    @property
    def span(self) -> Span:
        """In the file of `scope`, which is another for a `**dict` that was imported."""
        return Span.of(self.node)

    @property
    def names(self) -> list[str]:
        return self.evaluator.names(self._values)

    @property
    def texts(self) -> list[str]:
        """The strings that it may be or hold."""
        return self.evaluator.texts(self._values)

    @property
    def own_texts(self) -> list[str]:
        """The strings that it may be."""
        return [value.text for value in self._values if isinstance(value, Text)]

    @property
    def variable(self) -> str:
        return getattr(self.node, "id", "")

    @property
    def _values(self) -> Values:
        return self.evaluator.values(self.node, self.scope)


class Arguments(NamedTuple):
    by_key: dict[str | int, Argument]
    complete: bool = True
    """False if a `*` or `**` may bring more."""


@dataclass(eq=False)
class Use:
    kind: Literal["import", "name", "call", "assign", "item", "definition", "result"]
    names: list[str]
    """Each dotted name that it may be of."""
    node: ast.AST
    scope: Scope
    guard: Guard
    evaluator: Evaluator

    @property
    def span(self) -> Span:
        return Span.of(self.node)

    @property
    def line(self) -> int:
        """Where its last word stands, which in a chain of calls is not where it starts."""
        subject = Span.of(self._subject)
        return subject.end_line if isinstance(self._subject, ast.Attribute) else self.span.line

    @property
    def receiver(self) -> str:
        """Such as `self.model`; empty for anything but a name and its attributes."""
        return _spelling(self._subject.value) if isinstance(self._subject, ast.Attribute) else ""

    @property
    def result_used(self) -> bool:
        return self.node not in self.scope.module.discarded

    @property
    def probed(self) -> list[str]:
        """The names that a `hasattr` around it has found."""
        found = []
        for test in (each for each in self.guard.tests if isinstance(each.node, ast.expr)):
            for call in ast.walk(test.node):
                match call:
                    case ast.Call(ast.Name("hasattr"), [owner, ast.Constant(str(word))]):
                        owners = self.evaluator.names(self.evaluator.values(owner, test.scope))
                        negated = isinstance(test.node, ast.UnaryOp)
                        found += [f"{name}.{word}" for name in owners if test.result != negated]
        return found

    def keras_roots(self, names: list[str]) -> frozenset[str]:
        """How the code imports Keras here: some of `names.KERAS_ROOTS`, fallbacks aside."""
        likely = [name for name in names if not name.startswith(SHIMMED)] or names
        return frozenset(roots_among(likely) or self.evaluator.keras_roots(self.scope.module))

    @cached_property
    def arguments(self) -> Arguments:
        """A call's, a definition's parameters, a result's parts, or the value that is assigned."""
        node, scope, evaluator = self.node, self.scope, self.evaluator
        if isinstance(node, Function):
            return Arguments(dict(self._parameters(node)))
        if self.kind == "result":
            assert isinstance(node, ast.expr)
            parts = node.elts if isinstance(node, ast.Tuple) else [node]
            return Arguments({n: Argument(part, scope, evaluator) for n, part in enumerate(parts)})
        if not isinstance(node, ast.Call):
            value = scope.module.assignments.get(Site(node, scope, self.guard))
            return Arguments({0: Argument(value, scope, evaluator)} if value else {})
        given: dict[str | int, Argument] = {}
        complete = True
        for position, argument in enumerate(node.args):
            if isinstance(argument, ast.Starred):
                complete = False
                break
            given[position] = Argument(argument, scope, evaluator)
        for keyword in node.keywords:
            if keyword.arg:
                given[keyword.arg] = Argument(keyword.value, scope, evaluator)
                continue
            complete = False
            for table in evaluator.values(keyword.value, scope):
                if isinstance(table, Container):
                    given |= {k: Argument(v, table.scope, evaluator) for k, v in table.entries if k}
        return Arguments(given, complete)

    def _parameters(self, node: Function) -> Iterator[tuple[str | int, Argument]]:
        """Each stands for its default."""
        outside = self.scope.parent or self.scope
        for name, (first, *_) in self.scope.bindings.items():
            if isinstance(first.source, Parameter):
                required = ast.copy_location(ast.Name(f"{TRACED}required"), node)
                yield name, Argument(first.source.default or required, outside, self.evaluator)
        for decorator in node.decorator_list[:1]:
            yield "decorator", Argument(decorator, outside, self.evaluator)

    @property
    def _subject(self) -> ast.AST:
        return self.node.func if isinstance(self.node, ast.Call) else self.node


class Uses:
    """`words` narrows an answer to the names that end in one of them."""

    def __init__(self, module: Module, evaluator: Evaluator) -> None:
        self._module, self._evaluator = module, evaluator
        self.surroundings = Surroundings(module)

    def imports(self, words: Collection[str] | None = None) -> Iterable[Use]:
        """Of libraries. An import of `a.b.c` uses `a` and `a.b` too."""
        return _filed_under(self._imports, words)

    @cached_property
    def _imports(self) -> dict[str, list[Use]]:
        uses, evaluator = defaultdict(list), self._evaluator
        for imported, site in self._module.imports:
            if evaluator.is_library(imported, self._module):
                parts = evaluator.names(evaluator.imported(imported, self._module))[0].split(".")
                names = [".".join(parts[: n + 1]) for n in range(len(parts))]
                use = Use("import", names, *site, evaluator)
                for word in parts:
                    uses[word].append(use)
        return uses

    def names(self, words: Collection[str] | None = None) -> Iterator[Use]:
        """A name that is imported counts at its import, unless a star brought it."""
        attributes, plain = self._sites.attributes, self._sites.names
        for word in self._spelled if words is None else self._spelled.intersection(words):
            starred = (
                site
                for site in plain.get(word, ())
                if not any(word in scope.bindings for scope in site.scope.outwards())
            )
            for site in (*attributes.get(word, ()), *starred):
                assert isinstance(site.node, ast.expr)
                names = self._evaluator.names(self._evaluator.values(site.node, site.scope), None)
                yield Use("name", names, site.node, site.scope, site.guard, self._evaluator)

    def items(self, words: Collection[str] | None = None) -> Iterator[Use]:
        """Those that are read by a literal key, as `owner[key]`."""
        index, evaluator = self._sites.items, self._evaluator
        for key in index if words is None else index.keys() & words:
            for node, scope, guard in index[key]:
                owners = evaluator.names(evaluator.values(vars(node)["value"], scope), None)
                names = [f"{owner}[{key}]" for owner in owners]
                yield Use("item", names, node, scope, guard, evaluator)

    def definitions(self, words: Collection[str] | None = None) -> Iterator[Use]:
        """A method goes by the libraries' classes that its own derives from."""
        for scope in self._module.scopes:
            node = scope.node
            if isinstance(node, Function) and (words is None or node.name in words):
                owners = self._evaluator.names([Instance(scope.owner)] if scope.owner else [])
                names = [f"{owner}.{node.name}" for owner in owners or [UNKNOWN]]
                bindings = (scope.parent or scope).bindings[node.name]
                guard = next(each.guard for each in bindings if each.source is scope)
                yield Use("definition", names, node, scope, guard, self._evaluator)

    def results(self, words: Collection[str] | None = None) -> Iterator[Use]:
        """What a function returns goes by its name, and what any yields goes by `yield`."""
        for function in self.definitions(words):
            for value, scope, _, _, guard in function.scope.returns:
                assert isinstance(value, ast.expr)
                yield Use("result", function.names, value, scope, guard, self._evaluator)
        for node, scope, guard in self._sites.yields:
            if given := vars(node)["value"]:
                yield Use("result", ["yield"], given, scope, guard, self._evaluator)

    def calls(self, words: Collection[str] | None = None) -> Iterable[Use]:
        """By what is really called, which an alias or a subclass does not spell out."""
        return _filed_under(self._calls, words)

    @cached_property
    def assignments(self) -> list[Use]:
        """To an attribute, or to an item with a literal key."""
        uses, evaluator = [], self._evaluator
        for target, scope, guard in self._module.assignments:
            if isinstance(target, ast.Attribute | ast.Subscript):
                part = (
                    f"[{ast.literal_eval(target.slice)}]"
                    if isinstance(target, ast.Subscript)
                    else f".{target.attr}"
                )
                owners = evaluator.names(evaluator.values(target.value, scope), None)
                uses.append(
                    Use(
                        "assign",
                        [owner + part for owner in owners],
                        target,
                        scope,
                        guard,
                        evaluator,
                    )
                )
        return uses

    @cached_property
    def _calls(self) -> dict[str, list[Use]]:
        calls = defaultdict(list)
        for site in self._sites.calls:
            assert isinstance(site.node, ast.Call)
            names = self._evaluator.callees(site.node, site.scope)
            use = Use("call", names, *site, self._evaluator)
            for word in {name.rpartition(".")[2].partition("(")[0].rstrip("[]") for name in names}:
                calls[word].append(use)
        return calls

    @cached_property
    def _spelled(self) -> set[str]:
        return self._sites.attributes.keys() | self._sites.names.keys()

    @cached_property
    def _sites(self) -> Sites:
        return self._evaluator.sites(self._module)


def _filed_under(index: dict[str, list[Use]], words: Collection[str] | None) -> Iterable[Use]:
    chosen = index if words is None else index.keys() & words
    return dict.fromkeys(use for word in chosen for use in index[word]) if chosen else ()


def _spelling(node: ast.expr) -> str:
    if isinstance(node, ast.Attribute):
        owner = _spelling(node.value)
        return owner and f"{owner}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else ""
