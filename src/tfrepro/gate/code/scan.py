"""Runs the triggers over many files, on several cores when that pays."""

import gc
import os
import string
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple

from tfrepro.catalogue.trigger import Trigger
from tfrepro.gate.code.comments import Comment, read_comments
from tfrepro.gate.code.matching import Matcher
from tfrepro.gate.code.project import Project
from tfrepro.gate.code.scopes import Guard, Module
from tfrepro.gate.code.source import Place, Source, Unreadable, read_source
from tfrepro.gate.code.values import Evaluator

Triggers = Mapping[str, Sequence[Trigger]]
"""By slug."""

_FILES_ALWAYS_PARSED = 100
"""In a larger project, a file is parsed only if it holds the words that some trigger needs."""
_FILES_IN_A_BATCH = 250
_LONGEST_EXCERPT = 160
_WORD_BYTES = (string.ascii_letters + string.digits + "_").encode()
_KEEP_WORDS = bytes(byte if byte in _WORD_BYTES else ord(" ") for byte in range(256))


class Hit(NamedTuple):
    slug: str
    file: Path
    place: Place
    code: str
    routes: frozenset[str]
    guard: Guard
    symptom: str
    accepted: str
    """The reason that a comment gives."""


@dataclass
class Scan:
    hits: list[Hit] = field(default_factory=list)
    unread: list[tuple[str, str]] = field(default_factory=list)
    """Each file, or notebook cell, that could not be checked, and why."""
    comments: list[tuple[Place, Comment]] = field(default_factory=list)


def scan(files: Sequence[Path], triggers: Triggers) -> Scan:
    work = partial(_scan_batch, triggers, len(files) <= _FILES_ALWAYS_PARSED)
    batches = [files[n : n + _FILES_IN_A_BATCH] for n in range(0, len(files), _FILES_IN_A_BATCH)]
    if len(batches) > 2:
        from concurrent.futures import ProcessPoolExecutor  # slow to import

        with ProcessPoolExecutor(min(len(batches), os.cpu_count() or 1, 16)) as pool:
            parts = list(pool.map(work, batches))
    else:
        parts = list(map(work, batches))
    return Scan(
        [hit for part in parts for hit in part.hits],
        sorted(problem for part in parts for problem in part.unread),
        [comment for part in parts for comment in part.comments],
    )


def shown(path: Path) -> str:
    """Relative to the working folder if it is under it, and fit to print whatever its bytes."""
    with suppress(ValueError):
        path = path.relative_to(Path.cwd())
    return os.fsencode(path.as_posix()).decode(errors="replace")


def _scan_batch(triggers: Triggers, parse_all: bool, files: Sequence[Path]) -> Scan:
    wanted = [
        (slug, trigger, [{word.encode() for word in words} for words in trigger.words])
        for slug, own in triggers.items()
        for trigger in own
    ]
    vocabulary = {word for _, _, sets in wanted for words in sets for word in words}
    result, project = Scan(), Project()
    evaluator = Evaluator(project)
    gc.disable()  # it would search each syntax tree again and again, and `close` frees them
    try:
        for file in files:
            try:
                source = read_source(file)
                tokens = source.text.encode(errors="replace").translate(_KEEP_WORDS).split()
                present = vocabulary.intersection(tokens)
                possible = [
                    (slug, trigger)
                    for slug, trigger, sets in wanted
                    if not any(map(present.isdisjoint, sets))
                ]
                if possible or parse_all:
                    result.hits += _scan_source(file, source, possible, evaluator, result)
            except Unreadable as problem:
                result.unread.append((shown(file), str(problem)))
            except RecursionError:
                result.unread.append((shown(file), "too deeply nested"))
                evaluator = Evaluator(project)
    finally:
        project.close()
        gc.enable()
    return result


def _scan_source(
    file: Path,
    source: Source,
    triggers: Sequence[tuple[str, Trigger]],
    evaluator: Evaluator,
    result: Scan,
) -> Iterator[Hit]:
    tree, problems = source.parse()
    path = shown(file)
    result.unread += [(path, problem) for problem in problems]
    comments = list(read_comments(source.lines)) if "tfrepro:" in source.text else []
    result.comments += [(source.place(path, comment.line), comment) for comment in comments]
    reasons = {(c.line, slug): c.reason for c in comments for slug in c.slugs}
    if not triggers:
        return
    module = Module(file, tree)
    matcher = Matcher(module, evaluator)
    for slug, trigger in triggers:
        for match in matcher.matches(trigger):
            place = source.place(path, match.line)
            code = source.lines[match.line - 1].strip()[:_LONGEST_EXCERPT]
            reason = next((r for line in match.span if (r := reasons.get((line, slug)))), "")
            yield Hit(slug, file, place, code, match.routes, match.guard, trigger.symptom, reason)
    evaluator.forget(module)
    module.close()
