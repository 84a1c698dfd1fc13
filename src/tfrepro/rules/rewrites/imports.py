"""How a file can write a dotted name: by what it imports already, or by one more import."""

import ast
import builtins
import re
from collections import defaultdict
from collections.abc import Hashable, Iterator
from functools import cached_property

from tfrepro.analysis.scopes import Imported, Module, Scope
from tfrepro.analysis.uses import Span
from tfrepro.analysis.values import SHIMMED, Evaluator
from tfrepro.census.api import Api
from tfrepro.rules.rewrites.edits import Rank, Replacement
from tfrepro.rules.rewrites.layout import Layout, NoEdit

Import = ast.Import | ast.ImportFrom

_FRAMEWORKS = ("tensorflow", "keras", "tf_keras")
_IMPORTS_ANOTHER = re.compile(r"tensorflow\.(?!keras\b|compat\.|python\.)\w+\.")
_USUAL = (
    ("tensorflow.keras", "keras", "from tensorflow import keras"),
    ("tensorflow", "tf", "import tensorflow as tf"),
    ("numpy", "np", "import numpy as np"),
)


class Imports:
    """Those of one file."""

    def __init__(self, layout: Layout, module: Module, evaluator: Evaluator, target: Api) -> None:
        self.layout, self.module, self.evaluator, self.target = layout, module, evaluator, target

    @cached_property
    def certain(self) -> Evaluator:
        return self.evaluator.without_guesses()

    @cached_property
    def variables(self) -> dict[str, list[ast.Name]]:
        found = defaultdict(list)
        for node in self.layout.parents:
            if type(node) is ast.Name:
                found[node.id].append(node)
        return dict(found)

    @cached_property
    def taken(self) -> set[str]:
        """The names that mean something anywhere in the file."""
        return {*self.variables, *(name for scope in self.module.scopes for name in scope.bindings)}

    @cached_property
    def statements(self) -> list[tuple[Import, Scope, bool]]:
        """Each with its scope, and whether it imports TensorFlow or Keras."""
        found: dict[Import, tuple[Scope, bool]] = {}
        for imported, site in self.module.imports:
            statement = self.layout.parents[site.node]
            assert isinstance(statement, Import)
            ours = imported.module.partition(".")[0] in _FRAMEWORKS
            found[statement] = site.scope, ours or found.get(statement, (None, False))[1]
        return [(statement, *rest) for statement, rest in found.items()]

    @cached_property
    def bound(self) -> list[str]:
        """The variables that imports of the libraries bind, in any scope."""
        scopes = dict.fromkeys(scope for _, scope, _ in self.statements)
        pairs = (pair for scope in scopes for pair in scope.bindings.items())
        sources = ((name, each.source) for name, own in pairs for each in own)
        imported = (
            (name, s.module.partition(".")[0]) for name, s in sources if type(s) is Imported
        )
        return sorted({name for name, top in imported if top in (*_FRAMEWORKS, "numpy", "random")})

    def meaning(self, variable: str, scope: Scope, at: tuple[int, int]) -> str:
        """The one library name that a variable has on the target. Empty if it has not one."""
        probe = ast.Name(variable, ast.Load(), lineno=at[0], col_offset=at[1])
        values = self.evaluator.values(probe, scope)
        plain = {value.lstrip(SHIMMED) if isinstance(value, str) else "" for value in values}
        return plain.pop().replace(".compat.v2", "") if len(plain) == 1 else ""

    def can_import(self, name: str) -> bool:
        """Importing `tensorflow.distribute` gives another module than the attribute is."""
        return not _IMPORTS_ANOTHER.match(name) and not self.target.first_missing(
            name, name.count(".")
        )

    def is_attribute(self, name: str, start: str) -> bool:
        """Whether dots lead from a module that was imported to a name, with no further import."""
        words = name.split(".")
        steps = (".".join(words[:n]) for n in range(start.count(".") + 2, len(words) + 1))
        return all("a" in (self.target.fact(step).how or "a") for step in steps)


class Speller:
    """Writes names for one place. `replacements` then has the imports that this took."""

    def __init__(self, imports: Imports, node: ast.AST, scope: Scope) -> None:
        self._imports, self._layout, self._node, self._scope = imports, imports.layout, node, scope
        self._at = Span.of(node)[:2]
        self.rebound: dict[str, str] = {}
        """What variables mean once the edit has been made, where that is something new."""
        self.added: list[str] = []
        self.anchor: ast.stmt | None = None
        """The statement that new imports follow, where the edit has a say in that."""

    def spell(self, name: str) -> str:
        if self._imports.target.has(name) is False or self._imports.target.fact(name).raises:
            raise NoEdit
        if hasattr(builtins, name):
            if self._scope.lookup(name, self._at):
                raise NoEdit  # the builtin is hidden
            return name
        ways = [
            variable + name.removeprefix(meaning)
            for variable, meaning in self._known().items()
            if self._leads(meaning, name)
        ]
        root = self._root
        if root and "keras" in name and "keras" not in ast.unparse(self._chain):
            root = ""
        # A chain is mended in the user's own style, even if another import would be shorter.
        return (
            min(ways, key=lambda way: (way.partition(".")[0] != root, len(way)))
            if ways
            else self._imported(name)
        )

    def elsewhere(self) -> "Speller":
        """One for the code that follows the imports. The two share what they add."""
        anchor, scope = self._anchor
        other = Speller(self._imports, anchor or self._top, scope)
        other._at = Span.of(anchor)[2:] if anchor else other._at
        other.rebound, other.added = self.rebound, self.added
        return other

    def beside_imports(self, code: str, rank: Rank) -> Replacement:
        anchor, _ = self._anchor
        if anchor:
            return self._layout.after(anchor, code, rank)
        return self._layout.before(self._top, code, rank)

    def replacements(self) -> Iterator[tuple[Replacement, tuple[Hashable, Hashable]]]:
        """Each with its claim, so that no two edits add one import in different places."""
        for line in self.added:
            replacement = self.beside_imports(line, Rank.IMPORT)
            yield replacement, (line, replacement.start)

    def _leads(self, start: str, name: str) -> bool:
        return f"{name}.".startswith(f"{start}.") and self._imports.is_attribute(name, start)

    def _known(self) -> dict[str, str]:
        return self._visible | self.rebound

    @cached_property
    def _visible(self) -> dict[str, str]:
        imports, line = self._imports, self._at[0]
        found = {}
        for variable in imports.bound:
            bindings = self._scope.lookup(variable, self._at)
            certain = len(bindings) > 1 or all(line <= each.certain_until for each in bindings)
            lines = [each.start[0] for each in bindings]
            if lines and certain and all(each <= line and self._shares(each) for each in lines):
                found[variable] = imports.meaning(variable, self._scope, self._at)
        if self._root:
            found[self._root] = imports.meaning(self._root, self._scope, self._at)
        return {variable: meaning for variable, meaning in found.items() if meaning}

    @property
    def _chain(self) -> ast.AST:
        return self._node.func if isinstance(self._node, ast.Call) else self._node

    @cached_property
    def _root(self) -> str:
        node = self._chain
        while isinstance(node, ast.Attribute):
            node = node.value
        return node.id if isinstance(node, ast.Name) and node is not self._node else ""

    def _shares(self, line: int) -> bool:
        return self._layout.program(line) == self._layout.program(Span.of(self._node).line)

    def _imported(self, name: str) -> str:
        top, (parent, _, word) = name.partition(".")[0], name.rpartition(".")
        choices = [*_USUAL, (top, top, f"import {top}")]
        if self._imports.can_import(name):
            choices.append((name, word, f"from {parent} import {word}"))
        for meaning, variable, line in choices:
            is_free = variable not in self._imports.taken and variable not in self.rebound
            if is_free and self._leads(meaning, name):
                self.rebound[variable] = meaning
                self.added.append(line)
                return variable + name.removeprefix(meaning)
        raise NoEdit

    @cached_property
    def _top(self) -> ast.stmt:
        return list(self._layout.enclosing(self._node))[-1]

    @property
    def _anchor(self) -> tuple[ast.stmt | None, Scope]:
        """The end of the imports that hold the framework's, since code may set variables first."""
        layout, module = self._layout, self._imports.module.scope
        if self.anchor:
            return self.anchor, self._scope
        scopes = list(self._scope.outwards())
        earlier = [
            (statement.lineno, statement, scope)
            for statement, scope, ours in self._imports.statements
            if ours and scope in scopes and not isinstance(scope.node, ast.ClassDef)
            if statement.lineno < self._at[0] and self._shares(statement.lineno)
        ]
        if not earlier:
            return None, module
        _, last, scope = max(earlier, key=lambda each: each[0])
        # An import inside a `try` or an `if` is followed by all of that statement.
        around = {layout.parents[each]: each for each in layout.enclosing(self._node)}
        anchor = next(each for each in layout.enclosing(last) if layout.parents[each] in around)
        block = layout.block(anchor)
        if around[layout.parents[anchor]] not in block:
            raise NoEdit  # they are in different branches
        for following in block[block.index(anchor) + 1 :]:
            is_next = following.lineno < self._at[0] and self._shares(following.lineno)
            if not (isinstance(following, Import) and is_next):
                break
            anchor = following
        return anchor, scope
