"""Runs the triggers and the census over many files, on several cores when that pays."""

import ast
import gc
import os
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from tfrepro.analysis.comments import read_comments
from tfrepro.analysis.conditions import Conditions, Installation, Nothing
from tfrepro.analysis.project import Project
from tfrepro.analysis.scopes import Function, Module
from tfrepro.analysis.source import Unreadable, read_source
from tfrepro.analysis.traces import Trace, graft
from tfrepro.analysis.uses import Uses
from tfrepro.analysis.values import SHIMMED, Evaluator
from tfrepro.catalogue.rewrite import Rewrite
from tfrepro.catalogue.trigger import Trigger
from tfrepro.rules.hits import FileScan, Hit, Scan
from tfrepro.rules.legacy_keras import loading
from tfrepro.rules.matching import Match, claims, matches
from tfrepro.rules.rewrites.edits import Edit, merged
from tfrepro.rules.touches import Sieve
from tfrepro.secrets import masked

if TYPE_CHECKING:
    from tfrepro.rules.rewrites.rewriter import Rewriter

_SMALLEST_BATCH, _LARGEST_BATCH = 100, 500
_LONGEST_EXCERPT = 160
_HIDES_OTHERS = "another place in this file has no safe edit, and this one would hide its finding"


@dataclass(frozen=True)
class Search:
    triggers: Mapping[str, Sequence[Trigger]]
    """By slug."""
    source: Installation = field(default_factory=Nothing)
    target: Installation = field(default_factory=Nothing)
    sieve: Sieve = field(default_factory=Sieve)
    trace: Trace = field(default_factory=Trace)
    rewrites: Mapping[str, Sequence[Rewrite]] = field(default_factory=dict)
    """By slug. Only the hits of these slugs, and the census's, get an edit."""
    traits: Sequence[Trigger] = ()
    """Those of which it matters only whether any file meets them."""
    contents: Mapping[Path, bytes] = field(default_factory=dict)
    """What some files are taken to hold."""
    only_traced: frozenset[Path] = frozenset()
    """The files of which only the traced calls count."""
    makes_edits: bool = True


def scan(files: Sequence[Path], search: Search) -> Scan:
    workers, work = min(os.cpu_count() or 1, 16), partial(_scan_batch, search)
    # Each batch reads the modules that its files import, so few large ones do the least work.
    size = min(max(len(files) // (4 * workers), _SMALLEST_BATCH), _LARGEST_BATCH)
    batches = [files[n : n + size] for n in range(0, len(files), size)]
    if len(batches) < 2:
        return Scan.of(list(map(work, batches)))
    from concurrent.futures import ProcessPoolExecutor  # slow to import

    with ProcessPoolExecutor(min(len(batches), workers)) as pool:
        return Scan.of(list(pool.map(work, batches)))


def shown(path: Path) -> str:
    """Relative to the working folder if it is under it, and fit to print whatever its bytes."""
    with suppress(ValueError):
        path = path.relative_to(Path.cwd())
    return os.fsencode(path.as_posix()).decode(errors="replace")


def _scan_batch(search: Search, files: Sequence[Path]) -> Scan:
    result, project = Scan(), Project(search.contents)
    evaluator = Evaluator(project, search.target)
    gc.disable()  # it would search each syntax tree again and again, and `close` frees them
    try:
        for file in files:
            try:
                result.files[file] = _File(file, search, evaluator).scan(result.traits)
            except Unreadable as problem:
                result.files[file] = FileScan(unread=[(shown(file), str(problem))])
            except RecursionError:
                result.files[file] = FileScan(unread=[(shown(file), "too deeply nested")])
                evaluator = Evaluator(project, search.target)
    finally:
        project.close()
        gc.enable()
    result.unfollowed = {(shown(file), why) for file, why in project.unread.items()}
    result.traits |= {("lends", *each) for each in project.lent}
    return result


class _File:
    def __init__(self, file: Path, search: Search, evaluator: Evaluator) -> None:
        self._file, self._search, self._evaluator = file, search, evaluator
        self._whole = file not in search.only_traced
        self._path = search.trace.dependencies.get(file) or shown(file)
        self._source = source = read_source(file, search.contents.get(file))
        self._parsed = source.parse()
        self._comments = list(read_comments(source.lines)) if "tfrepro:" in source.text else []
        self._reasons = {(c.line, slug): c.reason for c in self._comments for slug in c.slugs}
        self._traced = graft(self._parsed.tree, search.trace.files.get(file, ()))
        self._module = Module(file, self._parsed.tree, self._parsed.runs)
        self._uses = Uses(self._module, evaluator)
        self._on_source = Conditions(evaluator, search.source)

    def scan(self, traits: set[Hashable]) -> FileScan:
        source, path = self._source, self._path
        result = FileScan(
            self._with_lines_merged([*self._of_issues(), *self._of_the_census()]),
            [(path, problem) for problem in self._parsed.problems],
            [(source.place(path, comment.line), comment) for comment in self._comments],
            loading(self._module, self._uses, self._evaluator),
        )
        if self._whole:
            result.coverage = self._search.sieve.coverage(self._uses, self._traced)
            result.libraries = frozenset(use.names[-1] for use in self._uses.imports())
            traits.update(self._traits(traits))
        if any(hit.edit for hit in result.hits):
            result.digest = source.digest
        self._evaluator.forget(self._module)
        self._module.close()
        return result

    def _counts(self, match: Match) -> bool:
        return self._whole or match.use.node in self._traced

    def _of_issues(self) -> Iterator[Hit]:
        for slug, triggers in self._search.triggers.items():
            for trigger in (each for each in triggers if not each.gone):
                found = filter(self._counts, matches(trigger, self._uses))
                hits = [self._hit(slug, match, trigger) for match in found]
                yield from _all_or_none(hits) if trigger.unless else hits

    def _of_the_census(self) -> Iterator[Hit]:
        triggers = self._search.triggers.items()
        claiming = [(slug, each) for slug, own in triggers for each in own if each.gone]
        for match, touch, broken in self._search.sieve.touched(self._uses):
            if self._counts(match):
                owners = (each for each in claiming if claims(each[1], broken))
                known = [
                    self._hit(slug, match, own)._replace(broken=broken) for slug, own in owners
                ]
                edit = known[0].edit if known else None
                if self._rewriter and not edit:
                    edit = self._rewriter.for_api(match, touch, broken)
                yield self._hit(broken.slug, match)._replace(touch=touch, broken=broken, edit=edit)
                yield from known

    def _hit(self, slug: str, match: Match, trigger: Trigger | None = None) -> Hit:
        use, guard, conditions = match.use, match.use.guard, self._evaluator.conditions
        lines = range(use.span.line, use.span.end_line + 1)
        plain = [name.lstrip(SHIMMED) for name in match.names]
        probed = any(f"{name}.".startswith(f"{each}.") for each in use.probed for name in plain)
        unsure = guard.fallback and not conditions.has_failed(guard)
        keywords = [word for each in trigger.args for word in each.keywords] if trigger else []
        rewrites = self._search.rewrites.get(slug)
        rewriter = None if rewrites is None else self._rewriter
        return Hit(
            slug,
            self._file,
            self._source.place(self._path, use.line),
            use.span,
            masked(self._source.lines[use.line - 1]).strip()[:_LONGEST_EXCERPT],
            use.keras_roots(match.names),
            trigger.symptom if trigger else "",
            next((reason for line in lines if (reason := self._reasons.get((line, slug)))), ""),
            self._on_source.reaches(guard),
            conditions.reaches(guard),
            guard.catches | {"Exception"} if unsure or probed else guard.catches,
            match.only_as_fallback,
            frozenset([*plain, *keywords]),
            edit=rewriter.for_issue(rewrites or (), match) if rewriter else None,
        )

    @cached_property
    def _rewriter(self) -> "Rewriter | None":
        sieve = self._search.sieve
        if not (self._whole and sieve.targets and self._search.makes_edits):
            return None
        # Slow to import, and code without a hit needs neither.
        from tfrepro.rules.rewrites.layout import Layout
        from tfrepro.rules.rewrites.rewriter import Rewriter

        layout = Layout(self._source, self._parsed)
        file = (layout, self._module, self._uses, self._evaluator)
        return Rewriter(*file, sieve.sources[0], sieve.targets, self._traced)

    def _with_lines_merged(self, hits: list[Hit]) -> list[Hit]:
        """A line is reported once for each rule, so its edit must mend all that is on it."""

        def key(hit: Hit) -> Hashable:
            return hit.slug, hit.place, hit.broken, hit.on_target, hit.catches, bool(hit.accepted)

        edits: dict[Hashable, list[Edit]] = defaultdict(list)
        for hit in hits:
            edits[key(hit)] += [hit.edit] if hit.edit else []
        one = {each: merged(self._source.text, own) for each, own in edits.items() if own}
        return [hit._replace(edit=one.get(key(hit))) for hit in hits] if one else hits

    def _traits(self, known: set[Hashable]) -> Iterator[Hashable]:
        sought = [each for each in self._search.traits if each not in known]
        yield from (each for each in sought if matches(each, self._uses))
        for scope in self._module.scopes:
            if scope.owner and isinstance(scope.node, Function):
                yield "defines", scope.node.name
            if isinstance(scope.node, ast.ClassDef):
                yield from (("defines", name) for name in scope.fields)
        for imported, _ in self._module.imports:
            if imported.name and (path := self._evaluator.project.locate(imported, self._file)):
                yield "lends", path, imported.name


def _all_or_none(hits: list[Hit]) -> list[Hit]:
    """An edit may bring what a trigger's `unless` looks for, which counts for the whole file."""
    open_ones = (hit for hit in hits if hit.on_target is not False and not hit.accepted)
    if all(hit.edit and not hit.edit.doubt for hit in open_ones):
        return hits
    return [
        hit._replace(edit=hit.edit and hit.edit._replace(doubt=hit.edit.doubt or _HIDES_OTHERS))
        for hit in hits
    ]
