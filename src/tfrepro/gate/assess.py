"""From a move and some paths to a report."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from tfrepro.analysis import comments, names
from tfrepro.analysis.files import find_files
from tfrepro.analysis.traces import Trace
from tfrepro.catalogue.issue import Issue
from tfrepro.catalogue.trigger import Trigger
from tfrepro.errors import BadInput
from tfrepro.gate.code import BLOCKING, IMPORTS_TF_KERAS, SECTIONS, Code, Entry
from tfrepro.gate.report import Item, Report
from tfrepro.gate.settings import Settings, check_slug, read_settings
from tfrepro.rules.judge import Move
from tfrepro.rules.scan import Scan, scan, shown
from tfrepro.rules.touches import Coverage, Sieve

_CLUE = "clue of "
"""Starts what the hits of an issue's clues go by."""


def assess(
    move: Move,
    paths: Sequence[str],
    *,
    measure: bool = False,
    may_be_empty: bool = False,
    trace: Trace | None = None,
) -> Report:
    workspace = move.workspace
    settings = read_settings(paths[0] if paths else ".", workspace.slugs)
    report, sought, scanned = Report(move), list[Issue](), Scan()
    has_code = bool(paths) or may_be_empty
    if measure:
        from tfrepro.gate import measuring  # it needs Linux, and is slow to import

        for side in (move.before, move.after) if has_code else ():
            measuring.take_census(workspace, side)
    if has_code:
        sought = [
            i
            for i in workspace.issues
            if _can_be_sought(move, i) and (measure or _matters(move, i))
        ]
        files = _files(paths, settings, report, may_be_empty)
        scanned = _scan(files, sought, report, trace and _without_excluded(trace, settings))
    code = Code(move, scanned)
    report.lacks_tf_keras = code.lacks_tf_keras
    hits = [hit for hit in scanned.hits if not hit.slug.startswith((IMPORTS_TF_KERAS, _CLUE))]
    if measure:
        slugs = {hit.slug for hit in hits if not hit.touch}
        touched = workspace.select(slugs) if slugs or not has_code else []
        for side in (move.before, move.after):
            measuring.measure(workspace, side, touched)

    unsought = [issue for issue in workspace.issues if issue not in sought]
    unplaced = _unplaced(move, unsought, scanned if has_code else None, settings)
    for section, item, reason in [*unplaced, *code.entries(hits, settings)]:
        if reason and section in (*BLOCKING, "guarded", "unseen"):
            section, item = "accepted", replace(item, note=reason)
        report.items.setdefault(section, []).append(item)
    return report


def _can_be_sought(move: Move, issue: Issue) -> bool:
    has_census = bool(move.workspace.census.columns)
    return bool(issue.triggers) and (has_census or not any(each.gone for each in issue.triggers))


def _matters(move: Move, issue: Issue) -> bool:
    """Whether it is worth a search. Most conditional issues are touched by every import."""
    routes = [(root, root) for root in ("", *names.KERAS_ROOTS)]
    routes += [("tensorflow.keras", "tf_keras"), ("tf_keras", "tensorflow.keras")]
    return any(move.change(issue, each) not in ("none", "conditional") for each in routes)


def _unplaced(
    move: Move, issues: Iterable[Issue], scanned: Scan | None, settings: Settings
) -> Iterator[Entry]:
    """The issues that were not searched for, as there is no code or they have no trigger."""
    for issue in issues:
        if not (effect := move.effect(issue)):
            continue
        section = "inexpressible" if effect.change == "inexpressible" else SECTIONS[effect.change]
        item, reason = Item(**vars(effect)), settings.reason(issue.slug, None)
        if scanned is None or section == "conditional":
            yield section, item, reason
        elif section != "fixed":
            section = "unseen" if section in BLOCKING else section
            item = replace(item, check=_check(move, issue))
            clued = {hit.place: hit for hit in scanned.hits if hit.slug == _CLUE + issue.slug}
            for hit in clued.values():
                reason = settings.reason(issue.slug, hit.file)
                yield section, replace(item, place=hit.place, span=hit.span, code=hit.code), reason
            if not issue.clues:
                yield section, item, reason


def _check(move: Move, issue: Issue) -> str:
    before, after = move.before.stack.id, move.after.stack.id
    if issue.area == "saving" and "make" in issue.scripts:
        return f"tfrepro model FILE --from {before} --to {after}"
    if issue.kinds[0] == "wrong-result":
        return f"tfrepro gate --from {before} --to {after} -- pytest TEST_OF_THE_RESULT"
    return f"tfrepro gate --from {before} --to {after} -- python SCRIPT"


def _without_excluded(trace: Trace, settings: Settings) -> Trace:
    rules = settings.excluded
    kept = {f: calls for f, calls in trace.files.items() if not (rules and rules.verdict(str(f)))}
    return replace(trace, files=kept)


def _files(
    paths: Sequence[str], settings: Settings, report: Report, may_be_empty: bool
) -> list[Path]:
    files, closed = find_files(paths, settings.excluded)
    if not (may_be_empty or closed or any(file.stat().st_size for file in files)):
        problem = "only empty files" if files else "no .py file or notebook that is not ignored"
        raise BadInput(f"nothing to check in {', '.join(paths)}: {problem}")
    report.files = len(files)
    report.unread += [(shown(folder), why) for folder, why in closed.items()]
    return files


def _scan(
    files: Sequence[Path], issues: Sequence[Issue], report: Report, trace: Trace | None
) -> Scan:
    move = report.move
    triggers = {issue.slug: tuple(issue.triggers) for issue in issues}
    triggers[IMPORTS_TF_KERAS] = (Trigger(use="tf_keras"),)
    clued = (issue for issue in move.workspace.issues if issue.clues and _matters(move, issue))
    triggers |= {_CLUE + issue.slug: tuple(issue.clues) for issue in clued}
    sources, targets = move.before.apis(guess_keras=True), move.after.apis()
    sieve = Sieve(sources, targets)
    result = scan(files, triggers, move.before.installed, move.after.installed, sieve, trace)
    if sources[0].columns and targets[0].columns:
        report.coverage = Coverage(*map(sum, zip(*result.coverage, strict=True)))
    report.traced = trace.count if trace else None
    if len(files) == len(result.unread) == 1 and "binary" in result.unread[0][1]:
        raise BadInput(f"nothing to check: {shown(files[0])} is binary, not text")
    for place, comment in result.comments:
        if not comment.slugs:
            raise BadInput(f"{place}: the comment must read `{comments.FORM}`")
        for slug in comment.slugs:
            check_slug(slug, report.move.workspace.slugs, str(place))
    report.unread += result.unread
    return result
