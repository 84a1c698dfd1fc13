"""Which of a module's uses the census finds broken by a move."""

import ast
import re
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from tfrepro.analysis.uses import Span, Use, Uses
from tfrepro.analysis.values import SHIMMED, UNKNOWN
from tfrepro.census.api import PARTS, TF_KERAS, Api
from tfrepro.census.breaks import Break, Touch, breaks, class_of
from tfrepro.rules.matching import Match

_LIBRARIES = tuple(f"{part}." for part in PARTS)
_STRING = re.compile(r"\w{1,60}")
_OTHER_OPTIMIZERS = re.compile(r"\.train\.\w+(Optimizer|global_step)|[._]estimator\b")
_WITH_METHODS = ("models.Model", "layers.Layer", "optimizers.Adam", "metrics.Mean")


class Touched(NamedTuple):
    match: Match
    touch: Touch
    broken: Break


class Coverage(NamedTuple):
    resolved: int = 0
    """The calls into the libraries that were judged in full."""
    unresolved: int = 0
    """Those that may lead there, but whose object or keywords the source does not show."""


class Sieve:
    """Lets through what breaks with any Keras that the code may get. The gate picks one."""

    def __init__(self, sources: Sequence[Api] = (), targets: Sequence[Api] = ()) -> None:
        self.sources, self.targets = sources, targets
        self._found: dict[tuple[Touch, bool], list[Break]] = {}

    def touched(self, uses: Uses) -> Iterator[Touched]:
        if not any(api.columns for api in self.targets):
            return
        names = list(uses.names())
        imported = {name for use in uses.imports() for name in use.names}
        # In some releases, touching `tf.keras` imports the modules of `keras` too.
        touched = (name.lstrip(SHIMMED) for use in names for name in use.names)
        if TF_KERAS in imported or TF_KERAS in touched:
            imported |= {name for use in names for name in use.names if name.startswith("keras.")}
        # Something called `optimizer` is taken for Keras's, which is a poor guess in such a file.
        has_others = any(_OTHER_OPTIMIZERS.search(name) for use in names for name in use.names)
        for use in (*uses.imports(), *names, *uses.calls()):
            own = use.names[-1:] if use.kind == "import" else use.names
            for name in own:
                is_guess = has_others and ".optimizers.Optimizer()." in name
                if name.lstrip(SHIMMED).startswith(_LIBRARIES) and not is_guess:
                    touch = _touch(use, name.lstrip(SHIMMED), imported)
                    for broken in self._breaks(touch, bool(use.guard.tests)):
                        match = Match(use, [name], only_as_fallback=_is_fallback(name, own))
                        yield Touched(match, touch, broken)

    def coverage(self, uses: Uses, traced: Collection[ast.AST]) -> Coverage:
        resolved = unresolved = 0
        traced_lines = {Span.of(node).line for node in traced}
        for use in (each for each in uses.calls() if each.node not in traced):
            if any(name.lstrip(SHIMMED).startswith(_LIBRARIES) for name in use.names):
                known = use.arguments.complete and any(map(self._is_covered, use.names))
            elif self._may_be_keras(use):
                known = False
            else:
                continue
            known = known or use.line in traced_lines
            resolved, unresolved = resolved + known, unresolved + (not known)
        return Coverage(resolved, unresolved)

    def _is_covered(self, name: str) -> bool:
        """Whether the census has what is called, which it lacks for a method of most results."""
        name = name.lstrip(SHIMMED)
        owner, _, _ = name.rpartition(".")
        known = "(" not in name or class_of(owner) or class_of(name)
        return bool(known) and all(
            api.covers(name) for api in (*self.sources[:1], *self.targets[:1])
        )

    def _may_be_keras(self, use: Use) -> bool:
        unknown = [name for name in use.names if name.lstrip(SHIMMED).startswith(UNKNOWN)]
        if any(name.rpartition(".")[2] in self._methods for name in unknown):
            return bool(use.evaluator.keras_roots(use.scope.module))
        if "getattr" not in use.names:
            return False
        owner = use.arguments.by_key.get(0)
        return bool(owner and any(f"{name}.".startswith(_LIBRARIES) for name in owner.names))

    @cached_property
    def _methods(self) -> set[str]:
        facts = (
            api.fact(f"{root}.{kind}")
            for api in self.sources[:1]
            for root in ("tensorflow.keras", "keras")
            for kind in _WITH_METHODS
        )
        return {word for fact in facts for text in fact.members for word in text.split()}

    def _breaks(self, touch: Touch, guarded: bool) -> list[Break]:
        if (touch, guarded) not in self._found:
            found = (
                broken
                for old in self.sources
                for new in self.targets
                for ran_before in (True, False)[: 1 + guarded]
                for broken in breaks(touch, old, new, ran_before)
            )
            self._found[touch, guarded] = list(dict.fromkeys(found))
        return self._found[touch, guarded]


def _touch(use: Use, name: str, imported: set[str]) -> Touch:
    if isinstance(use.node, ast.alias):
        whole = "." in use.node.name or use.node.name == "*"
        name = name.removesuffix(".*")
        return Touch(name, "import", name.count(".") + whole)
    if use.kind != "call" or name.startswith("numpy."):
        parent = name.rpartition(".")[0]  # one deep down, since all code imports the top ones
        return Touch(
            name,
            use.kind,
            imported=name in imported or (parent.count(".") > 1 and parent in imported),
        )
    given, complete = use.arguments
    keywords = tuple(key for key in given if isinstance(key, str))
    texts = [(key, text) for key in given for text in given[key].texts] if "keras" in name else []
    words = tuple(pair for pair in texts if _STRING.fullmatch(pair[1]))
    return Touch(name, "call", 0, False, len(given) - len(keywords), keywords, complete, words)


def _is_fallback(name: str, candidates: Sequence[str]) -> bool:
    """Whether an `except` bound it, while the import that the `try` made may have been taken."""
    return name.startswith(SHIMMED) and any(
        "." in other and not other.startswith((SHIMMED, UNKNOWN)) for other in candidates
    )
