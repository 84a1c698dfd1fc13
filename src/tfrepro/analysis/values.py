"""What an expression may be, as far as source can tell.

Something from a library is a dotted name: after `m = tf.keras.Sequential()`, `m.fit` is
`tensorflow.keras.Sequential().fit`. The user's own things are followed until they end in one.
"""

import ast
import builtins
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from tfrepro.analysis import callers, names
from tfrepro.analysis.conditions import Conditions, Installation
from tfrepro.analysis.project import Project
from tfrepro.analysis.scopes import (
    UNGUARDED,
    Binding,
    Element,
    Function,
    Imported,
    Module,
    Parameter,
    Scope,
    inline_scope,
)
from tfrepro.analysis.sites import Sites

UNKNOWN = "?"
SHIMMED = "~"
"""Starts a name that an `except` bound, and so holds only where the `try` fails."""
TRACED = "@"
"""Starts the `id` of an `ast.Name` that stands for a dotted name which a run has shown."""
GAP = "{}"
"""Stands in a text for a part that is not known."""


@dataclass(frozen=True, slots=True)
class Text:
    text: str


@dataclass(frozen=True, slots=True)
class Instance:
    of: Scope
    inherited_only: bool = False
    """As `super()` sees it."""


@dataclass(frozen=True, slots=True, eq=False)
class Container:
    kind: str
    entries: tuple[tuple[str, ast.expr], ...]
    """Each value's expression, with its key if that is a known text."""
    scope: Scope
    is_tuple: bool = False


Value = str | Text | Instance | Container | Scope | Path
"""A Scope is one of the user's classes or functions, and a Path one of their modules."""
Values = tuple[Value, ...]
T = TypeVar("T")

_UNKNOWN: Values = (UNKNOWN,)
_MOST_NAMES = 500
"""For one expression. Each optional step, as in `if x: data = data.map(f)`, doubles them."""
_LONGEST = 1000
_DEEPEST = 30
_FOLLOWED = ("tensorflow", "keras", "tf_keras")
_MIDDLE = re.compile(r"(?<=\(\)).+(?=\.\w+[^.]*\.\w+[^.]*$)")
_GUESSES = {"model": "Model()", "optimizer": "optimizers.Optimizer()"}
_REEXPORTED = ("tensorflow", "tf", "keras", "tf_keras", "K", "layers", "torch")
_ROOTS = ("tensorflow", *names.KERAS_ROOTS)
_KEEPS_SYMBOLIC = (
    "{<layer>,<keras>.layers.{add,subtract,multiply,average,maximum,minimum,concatenate,dot},"
    "<keras>.ops.{abs,add,c*,divide,e*,log*,m*,p*,r*,si*,so*,sq*,st*,su*,t*}}"
)
_KEEPS_INT = (ast.Add, ast.Sub, ast.Mult, ast.FloorDiv)
_JOINS_PATHS = ("os.path.join", "pathlib.Path")
_KEEPS_TEXT = ("str", "os.fspath", "os.path.abspath", "os.path.expanduser")
_FORMAT_FIELD = re.compile(r"%[-+ #\d.]*[a-z]|\{[^{}]*\}")


class _Deeper(Exception):
    """Names an expression to evaluate first, so that no chain is too long for Python's stack."""


class Evaluator:
    """For one installation: what a test of its versions rules out is left out."""

    def __init__(self, project: Project, installation: Installation, guesses: bool = True) -> None:
        self.project, self._installation, self._guesses = project, installation, guesses
        self.conditions = Conditions(self, installation)
        self._memos: dict[Module | None, dict[object, Any]] = defaultdict(dict)
        self._depth = 0

    def without_guesses(self) -> "Evaluator":
        """One that does not take a variable for Keras's by its name."""
        return Evaluator(self.project, self._installation, guesses=False)

    def values(self, node: ast.expr, scope: Scope) -> Values:
        found: Values | None = self._memos[scope.module].get(node)
        if found is not None:
            return found
        if self._depth > _DEEPEST:
            raise _Deeper(node, scope)
        if self._depth:
            return self.once(scope.module, node, _UNKNOWN, lambda: self._fresh(node, scope))
        waiting = [(node, scope)]
        while waiting:
            node, scope = waiting[-1]
            known = self._memos[scope.module]
            known[node] = _UNKNOWN
            try:
                known[node] = found = self._fresh(node, scope)
                waiting.pop()
            except _Deeper as deeper:
                waiting.append(deeper.args)
        return found or _UNKNOWN

    def once(self, module: Module | None, key: object, meanwhile: T, work: Callable[[], T]) -> T:
        """`meanwhile` is what a definition sees of itself."""
        known = self._memos[module]
        if key not in known:
            known[key] = meanwhile
            try:
                known[key] = work()
            except BaseException:
                del known[key]
                raise
        result: T = known[key]
        return result

    def _fresh(self, node: ast.expr, scope: Scope) -> Values:
        self._depth += 1
        try:
            found = _distinct(self._evaluate(node, scope))
        finally:
            self._depth -= 1
        if len(found) <= _MOST_NAMES or sum(type(each) is str for each in found) <= _MOST_NAMES:
            return found
        if any(type(each) is str and each.lstrip(SHIMMED).startswith(_FOLLOWED) for each in found):
            problem = f"line {node.lineno}: a value has more than {_MOST_NAMES} possible origins"
            self.project.unread.setdefault(scope.module.path, problem)
        shorter = _distinct(_MIDDLE.sub("", v) if isinstance(v, str) else v for v in found)
        return shorter[:_MOST_NAMES]

    def sites(self, module: Module) -> Sites:
        known = self._memos[module]
        if Sites not in known:
            known[Sites] = Sites(module)
        found: Sites = known[Sites]
        return found

    def forget(self, module: Module) -> None:
        self._memos.pop(module, None)

    def names(self, values: Iterable[Value], inside: Values | None = ()) -> list[str]:
        """Values as patterns see them: an instance by its bases, a list as `list[item]`.

        `inside` are the containers being read. With None, containers are left out.
        """
        found = []
        for value in values:
            if isinstance(value, str):
                found.append(value)
            elif isinstance(value, Instance):
                found += [f"{base}()" for base in self.ancestry(value.of) if isinstance(base, str)]
            elif isinstance(value, Container) and inside is not None and value not in inside:
                items = self.names(_distinct(self._elements(value)), (*inside, value)) or [UNKNOWN]
                found += [f"{value.kind}[{item.lstrip(SHIMMED)}]" for item in dict.fromkeys(items)]
                found += ["list"] * (value.kind == "list" and not value.is_tuple and not inside)
        return found

    def texts(self, values: Iterable[Value]) -> list[str]:
        """The texts among some values, those in lists and dicts included."""
        found = list(seen := dict.fromkeys(values))
        for value in found:  # the list grows as it is read
            if isinstance(value, Container):
                inner = [each for each in _distinct(self._elements(value)) if each not in seen]
                seen |= dict.fromkeys(inner)
                found += inner
        return [value.text for value in found if isinstance(value, Text)]

    def callees(self, call: ast.Call, scope: Scope) -> list[str]:
        """The library functions that receive a call's arguments."""
        found = []
        for value in self.values(call.func, scope):
            if isinstance(value, Scope) and isinstance(value.node, ast.ClassDef):
                own = self._attribute(Instance(value), "__init__")
                found += [each for each in own if isinstance(each, str)]
            elif isinstance(value, str):
                found.append(value)
            elif isinstance(value, Instance):
                found += self.names([value])
        return [name.removesuffix("().__init__") for name in found]

    def ancestry(self, of: Scope) -> Values:
        """A class, the user's classes that it derives from, and then the libraries'."""
        node, outside = of.node, of.parent
        if not isinstance(node, ast.ClassDef) or not outside:
            return ()

        def work() -> Values:
            bases = [value for base in node.bases for value in self.values(base, outside)]
            above = [a for b in bases for a in (self.ancestry(b) if isinstance(b, Scope) else [b])]
            return _distinct([of, *sorted(above, key=lambda each: isinstance(each, str))])

        return self.once(of.module, of, (of,), work)

    def is_library(self, imported: Imported, module: Module) -> bool:
        return not imported.level and not self.project.locate(imported, module.path)

    def imported(self, imported: Imported, module: Module) -> Values:
        path = self.project.locate(imported, module.path)
        base = path or (UNKNOWN if imported.level else imported.module)
        return _distinct(self._attribute(base, imported.name)) if imported.name else (base,)

    def _evaluate(self, node: ast.expr, scope: Scope) -> Iterable[Value]:
        match node:
            case ast.Name() if node.id.startswith(TRACED):
                return [node.id.removeprefix(TRACED)]
            case ast.Name():
                bindings = scope.lookup(node.id, (node.lineno, node.col_offset))
                found = self._bound(bindings) if bindings else self._unbound(node.id, scope.module)
                return self._or_guess(found, node.id, scope)
            case ast.Attribute():
                owners = self.values(node.value, scope)
                found = [value for owner in owners for value in self._attribute(owner, node.attr)]
                return self._or_guess(found, node.attr, scope)
            case ast.Call():
                return self._call(node, scope)
            case ast.Constant():
                return [_constant(node.value)]
            case ast.JoinedStr():
                return self._joined(node.values, scope)
            case ast.FormattedValue():
                return self.values(node.value, scope)
            case ast.BinOp():
                return self._operation(node, scope)
            case ast.Subscript():
                return self._subscript(node, scope)
            case ast.List() | ast.Tuple():
                items = tuple(("", item) for item in node.elts)
                return [Container("list", items, scope, isinstance(node, ast.Tuple))]
            case ast.ListComp():
                return [Container("list", (("", node.elt),), inline_scope(node, scope))]
            case ast.Dict():
                keys = (
                    str(key.value) if isinstance(key, ast.Constant) else "" for key in node.keys
                )
                return [Container("dict", tuple(zip(keys, node.values, strict=True)), scope)]
            case ast.IfExp():
                truth = self.conditions.reaches(UNGUARDED.given(node.test, scope, True))
                parts = [node.body] * (truth is not False) + [node.orelse] * (truth is not True)
                return [value for part in parts for value in self.values(part, scope)]
            case ast.NamedExpr():
                return self.values(node.value, scope)
            case ast.BoolOp():
                return [value for part in node.values for value in self.values(part, scope)]
            case ast.Lambda():
                return ["lambda"]
        return _UNKNOWN

    def _bound(self, bindings: list[Binding]) -> list[Value]:
        found: list[Value] = []
        for source, scope, _, _, guard in self.conditions.possible(bindings):
            values: Iterable[Value]
            match source:
                case Imported():
                    values = self.imported(source, scope.module)
                case Parameter():
                    values = self._parameter(source, scope)
                case Element():
                    values = [e for v in self.values(source.of, scope) for e in self._elements(v)]
                case ast.expr():
                    values = self.values(source, scope)
                case _:
                    values = [source or UNKNOWN]
            unsure = guard.fallback and not self.conditions.has_failed(guard)
            found += map(_shimmed, values) if unsure else values
        return found

    def _unbound(self, name: str, module: Module) -> list[Value]:
        """A builtin, or a name that `from ... import *` may have brought."""
        if hasattr(builtins, name):
            return [name]

        def work() -> Values:
            stars = (star._replace(name=name) for star in reversed(module.stars))
            found = [value for star in stars for value in self.imported(star, module)]
            found += [v for run in self.project.run_by(module) for v in self._global(run, name)]
            return _distinct(value for value in found if not _is_unknown(value))

        return [*self.once(module, name, _UNKNOWN, work)]

    def _global(self, module: Module, name: str) -> list[Value]:
        bindings = module.scope.live(name)
        return self._bound(bindings) if bindings else self._unbound(name, module)

    def _parameter(self, parameter: Parameter, function: Scope) -> list[Value]:
        """The second parameter of a layer's `build` is `keras.layers.Layer().build(1)`."""
        found: list[Value] = []
        owner, node = function.owner, function.node
        if owner and isinstance(node, Function) and parameter.position is not None:
            if parameter.position == 0 and node.args.args and node.args.args[0].arg == "self":
                return [Instance(owner)]
            if node.name in ("build", "call", "compute_output_shape") or node.name[:3] == "on_":
                owners = self.names([Instance(owner)])
                found += [f"{name}.{node.name}({parameter.position})" for name in owners]
                found += ["bool"] * (parameter.name == "training")
        outside = function.parent or function
        if parameter.annotation:
            declared = self.values(parameter.annotation, outside)
            found += [f"{each}()" for each in declared if isinstance(each, str) and "." in each]
            found += [Instance(each) for each in declared if isinstance(each, Scope)]
        if parameter.default:
            found += self.values(parameter.default, outside)
        for argument, scope in callers.arguments_for(parameter, function, self):
            # A guess by a variable's name is too weak to pass on.
            given = self.values(argument, scope)
            found += [
                v for v in given if not (isinstance(v, str) and v.endswith(_GUESSES["optimizer"]))
            ]
        return [*found, UNKNOWN]

    def _attribute(self, owner: Value, name: str) -> Iterable[Value]:
        match owner:
            case str() if owner.lstrip(SHIMMED) == "None":
                pass
            case str():
                return [_abridged(f"{owner}.{name}", UNKNOWN)]
            case Path():
                return self._member(owner, name)
            case Instance() | Scope(node=ast.ClassDef()):
                instance = owner if isinstance(owner, Instance) else Instance(owner)
                ancestry = self.ancestry(instance.of)[instance.inherited_only :]
                for each in ancestry:
                    if isinstance(each, Scope) and (
                        bindings := each.fields.get(name, []) + each.live(name)
                    ):
                        return self._bound(bindings)
                call = "()" if instance is owner else ""
                inherited = [each for each in ancestry if isinstance(each, str) and "." in each]
                return [f"{base}{call}.{name}" for base in inherited] or [f"{UNKNOWN}.{name}"]
        return [f"{UNKNOWN}.{name}"]

    def _member(self, path: Path, name: str) -> Values:
        def work() -> Values:
            module = self.project.module(path)
            # A package may bind a submodule's name to something from inside it.
            found = (
                self._global(module, name)
                if module and (not inner or name in module.scope.bindings)
                else []
            )
            return _distinct([*found, inner] if inner else found)

        inner = self.project.submodule(path, name)
        self.project.lent.add((path, name))
        return self.once(None, (path, name), (inner,) if inner else _UNKNOWN, work)

    def _call(self, node: ast.Call, scope: Scope) -> Iterable[Value]:
        if isinstance(node.func, ast.Attribute) and node.func.attr == "format":
            return self._formatted(node.func.value, scope)
        found: list[Value] = []
        for callee in self.values(node.func, scope):
            if callee == "super":
                owners = (each.owner for each in scope.outwards())
                found += [Instance(owner, inherited_only=True) for owner in owners if owner][:1]
            elif callee == "dict" and not node.args:
                entries = tuple((keyword.arg or "", keyword.value) for keyword in node.keywords)
                found.append(Container("dict", entries, scope))
            elif callee in _JOINS_PATHS and node.args:
                found += self._joined(node.args, scope, "/")
            elif callee in _KEEPS_TEXT and node.args:
                found += self._joined(node.args[:1], scope)
            elif isinstance(callee, Scope) and isinstance(callee.node, ast.ClassDef):
                found.append(Instance(callee))
            elif isinstance(callee, Scope):
                found += [value for each in callee.returns for value in self._bound([each])]
            else:
                called = self.names([callee])
                passes = any(
                    names.matches(_KEEPS_SYMBOLIC, name.lstrip(SHIMMED)) for name in called
                )
                symbolic = self._symbolic(node.args[:2], scope) if passes else []
                found += symbolic or [f"{name}()" for name in called]
        return found

    def _symbolic(self, operands: Iterable[ast.expr], scope: Scope) -> list[Value]:
        """What a layer or an operator makes from a `keras.Input` is of the same kind."""
        values = [value for operand in operands for value in self.values(operand, scope)]
        values += [
            e for each in values if isinstance(each, Container) for e in self._elements(each)
        ]
        return [
            value
            for value in values
            if isinstance(value, str) and names.matches("<symbolic>", value.lstrip(SHIMMED))
        ]

    def _operation(self, node: ast.BinOp, scope: Scope) -> Iterable[Value]:
        operands = [node.left, node.right]
        if symbolic := self._symbolic(operands, scope):
            return symbolic
        if not any(isinstance(v, Text) for each in operands for v in self.values(each, scope)):
            is_int = isinstance(node.op, _KEEPS_INT) and all(
                self._is_int(o, scope) for o in operands
            )
            return ["int"] if is_int else _UNKNOWN
        if isinstance(node.op, ast.Mod):
            return self._formatted(node.left, scope)
        return self._joined(operands, scope, "/" if isinstance(node.op, ast.Div) else "")

    def _is_int(self, node: ast.expr, scope: Scope) -> bool:
        values = self.values(node, scope)
        return all(isinstance(each, str) and names.matches("<int>", each) for each in values)

    def _subscript(self, node: ast.Subscript, scope: Scope) -> Iterable[Value]:
        if symbolic := self._symbolic([node.value], scope):
            return symbolic
        key = node.slice.value if isinstance(node.slice, ast.Constant) else None
        owners = self.values(node.value, scope)
        if isinstance(node.slice, ast.Slice):
            return [UNKNOWN if isinstance(owner, Text) else owner for owner in owners]
        return [value for owner in owners for value in self._elements(owner, key)]

    def _elements(self, owner: Value, key: object = None) -> list[Value]:
        if isinstance(owner, Container):
            chosen = [node for own, node in owner.entries if not own or key in (None, own)]
            return [v for node in chosen for v in self.values(node, owner.scope)]
        return [f"{owner}[]" if isinstance(owner, str) else UNKNOWN]

    def _joined(self, parts: Iterable[ast.expr], scope: Scope, joint: str = "") -> list[Value]:
        def text(part: ast.expr) -> str:
            values = self.values(part, scope)
            known = [value.text for value in values if isinstance(value, Text)]
            # A parameter's default is often a placeholder that no caller leaves in.
            return known[0] if known and UNKNOWN not in values else GAP

        return [Text(_abridged(joint.join(map(text, parts)), GAP))]

    def _formatted(self, template: ast.expr, scope: Scope) -> list[Value]:
        texts = [each.text for each in self.values(template, scope) if isinstance(each, Text)]
        return [Text(_FORMAT_FIELD.sub(GAP, text)) for text in texts]

    def _or_guess(self, found: list[Value], name: str, scope: Scope) -> list[Value]:
        """In a file about Keras, something called `model` whose origin is unknown is a model."""
        guess = _GUESSES.get(name.rstrip("_").rpartition("_")[2].lower())
        if (
            guess
            and self._guesses
            and all(value == "None" or _is_unknown(value) for value in found)
        ):
            return [f"{root}.{guess}" for root in self.keras_roots(scope.module)] or found
        return found

    def keras_roots(self, module: Module) -> list[str]:
        """How a file imports Keras. Nothing for one that imports PyTorch too."""

        def work() -> list[str]:
            telling = (
                each
                for each, site in module.imports
                if (each.name in _REEXPORTED or self.is_library(each, module))
                and self.conditions.reaches(site.guard) is not False
            )
            values = [value for each in telling for value in self.imported(each, module)]
            for name in ("keras", "tf") if module.stars or module.runs else ():
                values += [
                    v
                    for v in self._unbound(name, module)
                    if isinstance(v, str) and names.plain(v) in _ROOTS
                ]
            imported = [f"{names.plain(v.lstrip(SHIMMED))}." for v in values if isinstance(v, str)]
            if any(name.startswith("torch.") for name in imported):
                return []
            return roots_among(imported) or ["tensorflow.keras"] * ("tensorflow." in imported)

        return self.once(module, "?roots", list[str](), work)


def roots_among(found: Iterable[str]) -> list[str]:
    """The ways to import Keras that some names begin with."""
    plain = [f"{names.plain(name.lstrip(SHIMMED))}." for name in found]
    return [root for root in names.KERAS_ROOTS if any(n.startswith(f"{root}.") for n in plain)]


def _distinct(values: Iterable[Value]) -> Values:
    return tuple(dict.fromkeys(values)) or _UNKNOWN


def _shimmed(value: Value) -> Value:
    return SHIMMED + value.lstrip(SHIMMED) if isinstance(value, str) else value


def _constant(value: object) -> Value:
    if isinstance(value, str):
        return Text(value)
    is_short = value is None or (isinstance(value, int) and value < _LONGEST)
    return str(value) if is_short else type(value).__name__


def _is_unknown(value: Value) -> bool:
    return isinstance(value, str) and value.lstrip(SHIMMED).startswith(UNKNOWN)


def _abridged(text: str, gap: str) -> str:
    """Patterns look at how a name or a text begins and ends."""
    return text if len(text) <= _LONGEST else text[: _LONGEST // 3] + gap + text[-_LONGEST // 3 :]
