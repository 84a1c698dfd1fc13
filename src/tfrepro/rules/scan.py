"""Runs the triggers and the census over many files, on several cores when that pays."""

import gc
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple

from tfrepro.analysis.comments import Comment, read_comments
from tfrepro.analysis.conditions import Conditions, Installation, Nothing, Truth
from tfrepro.analysis.project import Project
from tfrepro.analysis.scopes import Module
from tfrepro.analysis.source import Place, Unreadable, read_source
from tfrepro.analysis.traces import Trace, graft
from tfrepro.analysis.uses import Span, Uses
from tfrepro.analysis.values import SHIMMED, Evaluator
from tfrepro.catalogue.trigger import Trigger
from tfrepro.census.breaks import Break, Touch
from tfrepro.rules.legacy_keras import Loading, loading
from tfrepro.rules.matching import Match, claims, matches
from tfrepro.rules.touches import Coverage, Sieve
from tfrepro.secrets import masked

Triggers = Mapping[str, Sequence[Trigger]]
"""By slug."""

_SMALLEST_BATCH, _LARGEST_BATCH = 100, 500
_LONGEST_EXCERPT = 160
_NOTHING = Nothing()


class Hit(NamedTuple):
    slug: str
    file: Path
    place: Place
    span: Span
    code: str
    routes: frozenset[str]
    symptom: str
    accepted: str
    """The reason that a comment gives."""
    on_source: Truth
    on_target: Truth
    """Whether the versions let this code run there."""
    catches: frozenset[str]
    """The errors that the code copes with here."""
    only_as_fallback: bool
    about: frozenset[str]
    """The names that it is about, and the arguments."""
    touch: Touch | None = None
    """For the census to judge, in place of the record."""
    broken: Break | None = None


@dataclass
class Scan:
    hits: list[Hit] = field(default_factory=list)
    unread: list[tuple[str, str]] = field(default_factory=list)
    """Each file, or notebook cell, that could not be checked in full, and why."""
    comments: list[tuple[Place, Comment]] = field(default_factory=list)
    loadings: dict[Path, Loading] = field(default_factory=dict)
    coverage: list[Coverage] = field(default_factory=list)


class _Search(NamedTuple):
    triggers: Triggers
    source: Installation
    target: Installation
    sieve: Sieve
    trace: Trace


def scan(
    files: Sequence[Path],
    triggers: Triggers,
    source: Installation = _NOTHING,
    target: Installation = _NOTHING,
    sieve: Sieve | None = None,
    trace: Trace | None = None,
) -> Scan:
    """Of a file that only `trace` names, only the traced calls count."""
    search = _Search(triggers, source, target, sieve or Sieve(), trace or Trace())
    others = frozenset(search.trace.files).difference(files)
    files, work = [*files, *sorted(others)], partial(_scan_batch, search, others)
    workers = min(os.cpu_count() or 1, 16)
    # Each batch reads the modules that its files import, so few large ones do the least work.
    size = min(max(len(files) // (4 * workers), _SMALLEST_BATCH), _LARGEST_BATCH)
    batches = [files[n : n + size] for n in range(0, len(files), size)]
    if len(batches) > 1:
        from concurrent.futures import ProcessPoolExecutor  # slow to import

        with ProcessPoolExecutor(min(len(batches), workers)) as pool:
            parts = list(pool.map(work, batches))
    else:
        parts = list(map(work, batches))
    return Scan(
        [hit for part in parts for hit in part.hits],
        sorted({problem for part in parts for problem in part.unread}),
        [comment for part in parts for comment in part.comments],
        {file: each for part in parts for file, each in part.loadings.items()},
        [each for part in parts for each in part.coverage],
    )


def shown(path: Path) -> str:
    """Relative to the working folder if it is under it, and fit to print whatever its bytes."""
    with suppress(ValueError):
        path = path.relative_to(Path.cwd())
    return os.fsencode(path.as_posix()).decode(errors="replace")


def _scan_batch(search: _Search, only_traced: frozenset[Path], files: Sequence[Path]) -> Scan:
    result, project = Scan(), Project()
    evaluator = Evaluator(project, search.target)
    gc.disable()  # it would search each syntax tree again and again, and `close` frees them
    try:
        for file in files:
            try:
                result.hits += _scan_file(file, search, evaluator, file not in only_traced, result)
            except Unreadable as problem:
                result.unread.append((shown(file), str(problem)))
            except RecursionError:
                result.unread.append((shown(file), "too deeply nested"))
                evaluator = Evaluator(project, search.target)
    finally:
        project.close()
        gc.enable()
    result.unread += [(shown(file), why) for file, why in project.unread.items()]
    return result


def _scan_file(
    file: Path, search: _Search, evaluator: Evaluator, whole: bool, result: Scan
) -> Iterator[Hit]:
    source, path = read_source(file), search.trace.dependencies.get(file) or shown(file)
    tree, problems, runs = source.parse()
    result.unread += [(path, problem) for problem in problems]
    comments = list(read_comments(source.lines)) if "tfrepro:" in source.text else []
    result.comments += [(source.place(path, comment.line), comment) for comment in comments]
    reasons = {(c.line, slug): c.reason for c in comments for slug in c.slugs}
    traced = graft(tree, search.trace.files[file]) if file in search.trace.files else set()
    module = Module(file, tree, runs)
    uses, on_source = Uses(module, evaluator), Conditions(evaluator, search.source)

    def hit(slug: str, match: Match, trigger: Trigger | None = None) -> Hit:
        use, guard = match.use, match.use.guard
        lines = range(use.span.line, use.span.end_line + 1)
        plain = [name.lstrip(SHIMMED) for name in match.names]
        probed = any(f"{name}.".startswith(f"{each}.") for each in use.probed for name in plain)
        unsure = guard.fallback and not evaluator.conditions.has_failed(guard)
        keywords = [word for each in trigger.args for word in each.keywords] if trigger else []
        return Hit(
            slug,
            file,
            source.place(path, use.line),
            use.span,
            masked(source.lines[use.line - 1]).strip()[:_LONGEST_EXCERPT],
            use.keras_roots(match.names),
            trigger.symptom if trigger else "",
            next((reason for line in lines if (reason := reasons.get((line, slug)))), ""),
            on_source.reaches(guard),
            evaluator.conditions.reaches(guard),
            guard.catches | {"Exception"} if unsure or probed else guard.catches,
            match.only_as_fallback,
            frozenset([*plain, *keywords]),
        )

    triggers = [(slug, trigger) for slug, own in search.triggers.items() for trigger in own]
    claiming = [(slug, trigger) for slug, trigger in triggers if trigger.gone]
    for slug, trigger in triggers:
        for match in () if trigger.gone else matches(trigger, uses):
            if whole or match.use.node in traced:
                yield hit(slug, match, trigger)
    for match, touch, broken in search.sieve.touched(uses):
        if whole or match.use.node in traced:
            yield hit(broken.slug, match)._replace(touch=touch, broken=broken)
            owners = (each for each in claiming if claims(each[1], broken))
            yield from (hit(slug, match, own)._replace(broken=broken) for slug, own in owners)
    if whole:
        result.coverage.append(search.sieve.coverage(uses, traced))
    result.loadings[file] = loading(module, uses, evaluator)
    evaluator.forget(module)
    module.close()
