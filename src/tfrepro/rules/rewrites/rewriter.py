"""Chooses, for a use that meets a rule, the first rewrite that fits it and both stacks."""

import ast
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial

from tfrepro.analysis.scopes import Module
from tfrepro.analysis.uses import Use, Uses
from tfrepro.analysis.values import SHIMMED, UNKNOWN, Evaluator
from tfrepro.catalogue.rewrite import Rewrite
from tfrepro.catalogue.trigger import Trigger
from tfrepro.census.api import Api
from tfrepro.census.breaks import Break, Touch, breaks
from tfrepro.rules.matching import Match, matches
from tfrepro.rules.rewrites import api
from tfrepro.rules.rewrites.draft import Draft
from tfrepro.rules.rewrites.edits import Edit
from tfrepro.rules.rewrites.imports import Imports, Speller
from tfrepro.rules.rewrites.layout import Layout, NoEdit
from tfrepro.rules.rewrites.renaming import mend_import, rename_chain, repoint
from tfrepro.rules.rewrites.rewriting import Rewriting, keras_root, set_up
from tfrepro.rules.rewrites.templates import Templates

_BY_THE_CENSUS = (Rewrite(census=True),)


class Rewriter:
    """For one file. `traced` has, for each node that a run has added, the real one if it is known.

    There is a target for each Keras that `tf.keras` may be, and an edit must suit them all.
    """

    def __init__(
        self,
        layout: Layout,
        module: Module,
        uses: Uses,
        evaluator: Evaluator,
        source: Api,
        targets: Sequence[Api],
        traced: Mapping[ast.AST, ast.expr | None],
    ) -> None:
        self._layout, self._uses, self._traced = layout, uses, traced
        self._source, self._targets = source, targets
        self._imports = Imports(layout, module, evaluator, targets[0])
        self._matches: dict[Trigger, dict[ast.AST, Match]] = {}
        self._repointed: dict[int, Edit] = {}

    def for_issue(self, rewrites: Sequence[Rewrite], match: Match) -> Edit | None:
        is_name = match.use.kind in ("import", "name")
        return self._first(rewrites or (_BY_THE_CENSUS if is_name else ()), match)

    def for_api(self, match: Match, touch: Touch, broken: Break) -> Edit | None:
        source, target, use = self._source, self._targets[0], match.use
        # What may be several things is mended only if they all break alike.
        alike = [
            name
            for name in use.names
            if name in match.names
            or any(
                each[1:] == broken[1:]
                for each in breaks(touch._replace(name=name.lstrip(SHIMMED)), source, target)
            )
        ]
        rewrites = api.rewrites_for(use, touch, broken, source, target)
        return self._first(rewrites, match._replace(names=alike))

    def _first(self, rewrites: Iterable[Rewrite], found: Match) -> Edit | None:
        for rewrite in rewrites:
            match = self._near(found, rewrite.on) if rewrite.on else found
            if match and _is_unambiguous(match) and self._suits(rewrite, match):
                with suppress(NoEdit):
                    # A rewrite of the imports is the same for every use in the file.
                    edit = self._repointed.get(id(rewrite)) or self._edit(rewrite, match)
                    self._repointed |= {id(rewrite): edit} if rewrite.imports else {}
                    return edit
        return None

    def _near(self, found: Match, trigger: Trigger) -> Match | None:
        """The use that meets a trigger, among those that hold the finding or that it holds."""
        if trigger not in self._matches:
            self._matches[trigger] = {m.use.node: m for m in matches(trigger, self._uses)}
        own, use = self._matches[trigger], found.use
        if not own:
            return None
        held = [each.node for each in use.arguments.by_key.values()]
        held += [use.node.func] if isinstance(use.node, ast.Call) else []
        around = self._layout.ancestors(use.node)
        chain = (each for each in around if _starts_with(each, use.node))
        return next((own[node] for node in (use.node, *chain, *held) if node in own), None)

    def _suits(self, rewrite: Rewrite, match: Match) -> bool:
        has = partial(self._has, match)
        return (
            (not rewrite.source_has or has(rewrite.source_has, [self._source]))
            and (not rewrite.source_lacks or not has(rewrite.source_lacks, [self._source]))
            and (not rewrite.target_has or has(rewrite.target_has, self._targets))
        )

    def _has(self, match: Match, name: str, apis: Sequence[Api]) -> bool:
        root = keras_root(match.use, _name(match)) or "tensorflow.keras"
        return all(each.has(name.replace("<keras>", root)) for each in apis)

    def _edit(self, rewrite: Rewrite, match: Match) -> Edit:
        use, name = match.use, _name(match)
        node = self._traced.get(use.node, use.node)
        if node is None:
            raise NoEdit
        draft, subject = Draft(self._imports, Speller(self._imports, node, use.scope)), node
        if rewrite.census:
            self._rename(draft, node, use, name)
        if isinstance(node, ast.expr):
            rewriting = Rewriting(draft, rewrite, use, node, name, self._source)
            rewriting.carry_out()
            subject = rewriting.subject
        elif rewrite.imports or rewrite.census:
            if rewrite.imports:
                repoint(draft, rewrite.imports)
            if rewrite.setup:
                draft.speller.anchor = draft.speller.anchor or self._layout.statement(node)
                set_up(draft, Templates(draft, keras_root(use, name), _nothing), rewrite.setup)
        for doubt in rewrite.doubts:
            if doubt.target_has and not self._has(match, doubt.target_has, self._targets[:1]):
                continue
            if doubt.where:
                draft.doubts_if.append((doubt.where, doubt.because))
            else:
                draft.doubts.insert(0, doubt.because)
        return draft.finished(subject)

    def _rename(self, draft: Draft, node: ast.AST, use: Use, name: str) -> None:
        successor = partial(api.successor, source=self._source, target=self._targets[0])
        if isinstance(node, ast.alias):
            mend_import(draft, node, use.scope, self._source, successor)
            return
        node = node.func if isinstance(node, ast.Call) else node
        values = {each.lstrip(SHIMMED) for each in use.names}
        word = getattr(node, "attr", None) or getattr(node, "id", None)
        if not isinstance(node, ast.expr) or len(values) > 1 or word != name.rpartition(".")[2]:
            raise NoEdit
        rename_chain(draft, node, name, successor)


def _name(match: Match) -> str:
    known = (name for name in reversed(match.names) if not name.startswith(UNKNOWN))
    return next(known, match.names[0]).lstrip(SHIMMED)


def _is_unambiguous(match: Match) -> bool:
    """Whether all that the use is known to be meets the rule."""
    others = (name.lstrip(SHIMMED) for name in match.use.names if name not in match.names)
    return match.use.kind == "import" or all(name.startswith((UNKNOWN, "None")) for name in others)


def _starts_with(outer: ast.AST, inner: ast.AST) -> bool:
    while outer is not inner and isinstance(outer, ast.Attribute | ast.Call):
        outer = outer.value if isinstance(outer, ast.Attribute) else outer.func
    return outer is inner


def _nothing(_: str) -> str:
    raise NoEdit
