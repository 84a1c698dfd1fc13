"""Runs the triggers over many files, on several cores when that pays."""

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
from tfrepro.analysis.uses import Span, Uses
from tfrepro.analysis.values import Evaluator
from tfrepro.catalogue.trigger import Trigger
from tfrepro.rules.legacy_keras import Loading, loading
from tfrepro.rules.matching import Match, matches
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


@dataclass
class Scan:
    hits: list[Hit] = field(default_factory=list)
    unread: list[tuple[str, str]] = field(default_factory=list)
    """Each file, or notebook cell, that could not be checked in full, and why."""
    comments: list[tuple[Place, Comment]] = field(default_factory=list)
    loadings: dict[Path, Loading] = field(default_factory=dict)


def scan(
    files: Sequence[Path],
    triggers: Triggers,
    source: Installation = _NOTHING,
    target: Installation = _NOTHING,
) -> Scan:
    work = partial(_scan_batch, triggers, source, target)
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
    )


def shown(path: Path) -> str:
    """Relative to the working folder if it is under it, and fit to print whatever its bytes."""
    with suppress(ValueError):
        path = path.relative_to(Path.cwd())
    return os.fsencode(path.as_posix()).decode(errors="replace")


def _scan_batch(
    triggers: Triggers, source: Installation, target: Installation, files: Sequence[Path]
) -> Scan:
    result, project = Scan(), Project()
    evaluator = Evaluator(project, target)
    gc.disable()  # it would search each syntax tree again and again, and `close` frees them
    try:
        for file in files:
            try:
                result.hits += _scan_file(file, triggers, evaluator, source, result)
            except Unreadable as problem:
                result.unread.append((shown(file), str(problem)))
            except RecursionError:
                result.unread.append((shown(file), "too deeply nested"))
                evaluator = Evaluator(project, target)
    finally:
        project.close()
        gc.enable()
    result.unread += [(shown(file), why) for file, why in project.unread.items()]
    return result


def _scan_file(
    file: Path, triggers: Triggers, evaluator: Evaluator, before: Installation, result: Scan
) -> Iterator[Hit]:
    source, path = read_source(file), shown(file)
    tree, problems, runs = source.parse()
    result.unread += [(path, problem) for problem in problems]
    comments = list(read_comments(source.lines)) if "tfrepro:" in source.text else []
    result.comments += [(source.place(path, comment.line), comment) for comment in comments]
    reasons = {(c.line, slug): c.reason for c in comments for slug in c.slugs}
    module = Module(file, tree, runs)
    uses, on_source = Uses(module, evaluator), Conditions(evaluator, before)

    def hit(slug: str, symptom: str, match: Match) -> Hit:
        use, guard = match.use, match.use.guard
        lines = range(use.span.line, use.span.end_line + 1)
        on_target = evaluator.conditions.reaches(guard)
        probed = any(
            f"{name}.".startswith(f"{each}.") for each in use.probed for name in match.names
        )
        unsure = guard.fallback and not evaluator.conditions.has_failed(guard)
        return Hit(
            slug,
            file,
            source.place(path, use.line),
            use.span,
            masked(source.lines[use.line - 1]).strip()[:_LONGEST_EXCERPT],
            use.keras_roots(match.names),
            symptom,
            next((reason for line in lines if (reason := reasons.get((line, slug)))), ""),
            on_source.reaches(guard),
            on_target,
            guard.catches | {"Exception"} if unsure or probed else guard.catches,
            match.only_as_fallback,
        )

    for slug, own in triggers.items():
        for trigger in own:
            yield from (hit(slug, trigger.symptom, match) for match in matches(trigger, uses))
    result.loadings[file] = loading(module, uses, evaluator)
    evaluator.forget(module)
    module.close()
