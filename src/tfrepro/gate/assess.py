"""From two stacks and some paths to a report."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache

from tfrepro.catalogue import names
from tfrepro.catalogue.issue import Issue
from tfrepro.errors import BadInput
from tfrepro.gate import legacy_keras
from tfrepro.gate.code import comments
from tfrepro.gate.code.files import find_files
from tfrepro.gate.code.scan import Hit, Scan, scan, shown
from tfrepro.gate.first_bad import first_bad
from tfrepro.gate.report import Item, Report, Section
from tfrepro.gate.settings import Settings, check_slug, read_settings
from tfrepro.gate.side import Side
from tfrepro.record import changes, ranges
from tfrepro.record.changes import BREAKS, Change
from tfrepro.record.two_kerases import doubted_on_source, doubted_on_target
from tfrepro.workspace import Workspace

_SECTIONS: dict[Change, Section] = {
    "starts": "findings",
    "changes": "findings",
    "unknown": "unknown",
    "inexpressible": "unknown",
    "conditional": "conditional",
    "fixed": "fixed",
}
_BLOCKING = ("findings", "unknown")
_OTHER_KERAS = "it was measured with only one of tf.keras and standalone Keras, and not with yours"

_Entry = tuple[Section, Item, str]
"""With the reason for which it is accepted, if it is."""


def assess(
    workspace: Workspace, before: Side, after: Side, paths: Sequence[str], *, measure: bool = False
) -> Report:
    settings = read_settings(paths[0] if paths else ".", workspace.slugs)
    report, judge = Report(before, after), cache(_Judge(workspace, before, after))
    issues, sought, hits = workspace.issues, list[Issue](), list[Hit]()
    if paths:
        routes = ("", *names.KERAS_ROOTS)
        sought = [
            issue
            for issue in issues
            if issue.triggers and (measure or any(_matters(judge(issue.slug, r)) for r in routes))
        ]
        hits, flag = legacy_keras.reroute(_scan(workspace, paths, settings, sought, report).hits)
        after.legacy_flag = flag if after.stack.flavour == "keras3" else None
    if measure:
        from tfrepro.gate import measuring  # it needs Linux, and is slow to import

        touched = workspace.select(hit.slug for hit in hits) if hits or not paths else []
        for side in (before, after):
            measuring.measure(workspace, side, touched)
        judge.cache_clear()

    unsought = filter(None, (judge(issue.slug, "") for issue in issues if issue not in sought))
    entries = [*_unplaced(unsought, bool(paths), settings), *_placed(hits, judge, settings)]
    for section, item, reason in entries:
        if reason and section in (*_BLOCKING, "guarded", "unseen"):
            section, item = "accepted", replace(item, note=reason)
        report.items.setdefault(section, []).append(item)
    return report


def _unplaced(items: Iterable[Item], has_code: bool, settings: Settings) -> Iterator[_Entry]:
    """The issues that were not searched for, as there is no code or they have no trigger."""
    for item in items:
        section = "inexpressible" if item.change == "inexpressible" else _SECTIONS[item.change]
        if has_code and section in _BLOCKING:
            section = "unseen"
        if not (has_code and section == "fixed"):
            yield section, item, settings.reason(item.issue.slug, None)


def _placed(
    hits: Sequence[Hit], judge: Callable[[str, str], Item | None], settings: Settings
) -> Iterator[_Entry]:
    """Each issue once for each line that meets it."""
    seen = set()
    for hit in sorted(hits, key=lambda hit: bool(hit.guard)):
        items = [_for_hit(hit, judge(hit.slug, route)) for route in sorted(hit.routes) or [""]]
        item = min(filter(None, items), key=_gravity, default=None)
        if item is None or (hit.slug, hit.place) in seen:
            continue
        seen.add((hit.slug, hit.place))
        section = _SECTIONS[item.change]
        # A `try` can catch an error, but not a wrong result.
        guarded = hit.guard == "version" or (hit.guard and item.kind == "error")
        if section in _BLOCKING and (guarded or not all(items)):
            section = "guarded"
        reason = hit.accepted or settings.reason(hit.slug, hit.file)
        yield section, replace(item, place=hit.place, code=hit.code), reason


def _matters(item: Item | None) -> bool:
    """Whether it is worth a search. Most conditional issues are touched by every import."""
    return item is not None and item.change != "conditional"


def _gravity(item: Item) -> int:
    return list(_SECTIONS).index(item.change)


def _for_hit(hit: Hit, item: Item | None) -> Item | None:
    other_phase = item and item.symptom and hit.symptom not in ("", item.symptom.name)
    return None if other_phase else item


def _scan(
    workspace: Workspace,
    paths: Sequence[str],
    settings: Settings,
    issues: Sequence[Issue],
    report: Report,
) -> Scan:
    files, closed = find_files(paths, settings.excluded)
    if not closed and not any(file.stat().st_size for file in files):
        problem = "only empty files" if files else "no .py file or notebook that is not ignored"
        raise BadInput(f"nothing to check in {', '.join(paths)}: {problem}")
    triggers = {issue.slug: tuple(issue.triggers) for issue in issues}
    result = scan(files, triggers | {legacy_keras.KEY: legacy_keras.TRIGGERS})
    if len(files) == len(result.unread) == 1 and "binary" in result.unread[0][1]:
        raise BadInput(f"nothing to check: {shown(files[0])} is binary, not text")
    for place, comment in result.comments:
        if not comment.slugs:
            raise BadInput(f"{place}: the comment must read `{comments.FORM}`")
        for slug in comment.slugs:
            check_slug(slug, workspace.slugs, str(place))
    report.files = len(files)
    report.unread = result.unread + [(shown(folder), why) for folder, why in closed.items()]
    return result


class _Judge:
    """What the move does to an issue, for code that imports Keras by some route."""

    def __init__(self, workspace: Workspace, before: Side, after: Side) -> None:
        self._workspace, self._before, self._after = workspace, before, after

    def __call__(self, slug: str, route: str) -> Item | None:
        issue = self._workspace.issue(slug)
        old, new = self._before.evidence(issue, route), self._after.evidence(issue, route)
        if self._before.stack.id == self._after.stack.id and old.standing == new.standing:
            return None  # whatever is not known of it, nothing moves
        if doubted_on_source(issue, self._before.stack, old.standing, route):
            old = old.doubted(_OTHER_KERAS)
        if doubted_on_target(issue, self._after.stack, new.standing, route):
            new = new.doubted(_OTHER_KERAS)
        change = changes.compare(old.standing, new.standing)
        # Where a repro's pins have no wheel, nobody has those packages either.
        if change not in _SECTIONS or (change == "inexpressible" and issue.scripts["repro"].pins):
            return None
        symptom = issue.symptom((old if change == "fixed" else new).standing.symptom)
        if change in BREAKS:
            passed = bool(new.cell and new.cell.outcome("fixed").status == "passed")
            release = first_bad(
                self._workspace.lines,
                self._workspace.row(slug),
                old.stack,
                new.stack,
                ranges.shows_symptom
                if change == "starts"
                else lambda cell: cell.symptom == new.standing.symptom,
            )
            return Item(issue, change, symptom, "", release or str(new.stack), passed)
        if change == "inexpressible" and issue.applies:
            return Item(issue, change, None, f"not on the target: {issue.applies.reason}")
        on_target = change != "unknown" or new.standing.state == "unknown"
        note = new.why if on_target else f"it bites on the target, but on the source {old.why}"
        return Item(issue, change, symptom, "" if change == "fixed" else note)
