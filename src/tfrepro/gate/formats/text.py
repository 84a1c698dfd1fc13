"""For a terminal."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from tfrepro.census.rule import HEADINGS
from tfrepro.gate.formats import wording
from tfrepro.gate.report import Item, Report
from tfrepro.prose import counted, printable, wrapped

_PLACES_QUOTED = 5
_PLACES_IN_A_LIST = 3
_UNREAD_SHOWN = 20
_CHANGES_SHOWN = 40
_BARE = ("unseen", "inexpressible", "fixed")


def render(report: Report) -> str:
    text = "\n".join(map(printable, _lines(report)))
    return f"{text}\n\n{report.command.text()}" if report.command else text


def _lines(report: Report) -> Iterator[str]:
    yield wording.verdict(report)
    for label, side in (("From", report.before), ("To", report.after)):
        yield f"{label:6}{side.reading}"
        for note in wording.stack_notes(side):
            yield from _wrapped(note, 6)
    for gap in report.gaps:
        yield from _wrapped(gap, 6)
    if report.applied:
        yield from ("", f"Mended: {wording.extent(report.applied)}")
        yield from _mended(report.applied)
    for silent in (True, False):
        known, changes = report.findings(silent)
        for group in known:
            yield from _finding(group)
        for what, groups in changes.items():
            yield from _changes(HEADINGS[what], groups)
    yield from _dependencies(report.in_dependencies)
    yield from _packages(report)
    for section, heading in wording.LISTS.items():
        if groups := report.groups(section):
            yield from ("", heading)
            if section in _BARE and not any(g[0].place or g[0].check for g in groups):
                yield from _wrapped(", ".join(group[0].issue.slug for group in groups), 2)
                continue
            for group in groups[:_CHANGES_SHOWN]:
                where = ", ".join(wording.places(group, _PLACES_IN_A_LIST))
                entry = f"{group[0].issue.slug} at {where}" if where else group[0].issue.slug
                yield from _wrapped(f"{entry}: {group[0].note}" if group[0].note else entry, 2, 4)
                yield from _edit(group[0])
                yield from [f"    check: {group[0].check}"] * bool(group[0].check)
            yield from _more(groups)
    if report.unread:
        yield from ("", wording.UNREAD)
        yield from (f"  {path}: {why}" for path, why in report.unread[:_UNREAD_SHOWN])
        if len(report.unread) > _UNREAD_SHOWN:
            yield f"  and {len(report.unread) - _UNREAD_SHOWN:,} more, which --format json lists"
    if not report.applied:
        yield from (line for said in wording.fixing(report) for line in ("", said))
    if covered := " ".join(wording.coverage(report)):
        yield from ("", *_wrapped(covered, 0))
    if report.items:
        yield from ("", "`tfrepro show` gives a SLUG's cause, range and fix, or a NAME's history.")


def _changes(heading: str, groups: Sequence[Sequence[Item]]) -> Iterator[str]:
    yield from ("", f"[{wording.label(groups[0][0])}] {heading}: {len(groups):,}")
    for group in groups[:_CHANGES_SHOWN]:
        item = group[0]
        said = f"{item.issue.title}. {item.issue.fix} First bad: {item.first_bad}."
        where = ", ".join(wording.places(group, _PLACES_IN_A_LIST))
        yield from _wrapped(said, 2, 4)
        yield from _wrapped(f"{where} ({item.issue.slug})", 4)
        yield from _edit(group[0])
    yield from _more(groups)


def _dependencies(groups: Sequence[Sequence[Item]]) -> Iterator[str]:
    yield from ("", wording.DEPENDENCIES) if groups else ()
    for group in groups[:_CHANGES_SHOWN]:
        item = group[0]
        said = f"[{wording.label(item)}] {item.dependency}: {item.issue.title}."
        yield from _wrapped(f"{said} First bad: {item.first_bad}.", 2, 4)
        where = ", ".join(wording.places(group, _PLACES_IN_A_LIST))
        yield from _wrapped(f"{where} ({item.issue.slug})", 4)
    yield from _more(groups)


def _packages(report: Report) -> Iterator[str]:
    yield from ("", wording.PACKAGES) if report.packages or report.unmeasured else ()
    for advice in report.packages:
        found = report.of_package(advice)
        yield from _wrapped("[error] " * bool(found) + wording.package(advice), 2, 4)
        yield from _wrapped(advice.problem, 4)
        if found:
            where = ", ".join(wording.places(found, _PLACES_IN_A_LIST))
            yield from _wrapped(f"{where} ({advice.slug})", 4)
    yield from (line for said in wording.unmeasured(report) for line in _wrapped(said, 2, 4))


def _mended(items: Sequence[Item]) -> Iterator[str]:
    by_slug = sorted(items, key=lambda item: item.issue.slug)
    groups = [list(group) for _, group in groupby(by_slug, lambda item: item.issue.slug)]
    for group in groups[:_CHANGES_SHOWN]:
        where = ", ".join(wording.places(group, _PLACES_IN_A_LIST))
        yield from _wrapped(f"{group[0].issue.slug} at {where}", 2, 4)
    yield from _more(groups)


def _edit(item: Item) -> Iterator[str]:
    if edit := item.edit:
        heading = f"    {wording.edit_heading(edit)}: "
        for line in wording.edit_lines(edit):
            yield heading + line
            heading = " " * len(heading)
        yield from _wrapped(wording.doubt(edit), 4)


def _more(groups: Sequence[Sequence[Item]]) -> Iterator[str]:
    if rest := groups[_CHANGES_SHOWN:]:
        places = counted(sum(map(len, rest)), "place")
        yield f"  and {len(rest):,} more at {places}, which --format json lists"


def _finding(group: Sequence[Item]) -> Iterator[str]:
    item = group[0]
    yield from ("", f"[{wording.label(item)}] {item.issue.slug}: {item.issue.title}")
    for each in filter(lambda each: each.place, group[:_PLACES_QUOTED]):
        yield f"  {each.place}: {each.code}"
        yield from (
            _edit(each) if each.edit else (f"    {fix}" for fix in [wording.instead(each)] if fix)
        )
    rest = (each.place for each in group[_PLACES_QUOTED:] if each.place)
    for _, places in groupby(rest, lambda place: (place.path, place.cell)):
        first, *others = places
        yield from _wrapped(", ".join([str(first), *(str(place.line) for place in others)]), 2, 4)
    yield from _wrapped(f"{wording.effect(item)} First bad: {item.first_bad}.", 2)
    if item.place:  # without code to narrow them, there are too many findings to give in full
        yield from _wrapped(f"{wording.fix_heading(item)}: {item.issue.fix}", 2)
        yield from (f"    {line}" for line in wording.fix_diff(item))


def _wrapped(text: str, indent: int, hanging: int = 0) -> list[str]:
    return wrapped(text, " " * indent, hanging or indent)
