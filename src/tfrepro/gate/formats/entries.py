"""A report as a flat list, for the formats that know only results with a level and a place."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from tfrepro.gate.formats import wording
from tfrepro.gate.report import Item, Report, Section
from tfrepro.prose import printable

State = Literal["failed", "unknown", "accepted", "unchecked"]

_STATES: dict[Section, State] = {
    "findings": "failed",
    "unknown": "unknown",
    "accepted": "accepted",
    "guarded": "unchecked",
    **dict.fromkeys(wording.UNCHECKED, "unchecked"),
}


class Entry(NamedTuple):
    state: State
    rule: str
    message: str
    path: str = ""
    line: int = 0
    item: Item | None = None


def entries(report: Report) -> Iterator[Entry]:
    for section, state in _STATES.items():
        heading = "" if section == "findings" else f"{wording.LISTS[section]}. "
        for item in report[section]:
            entry = Entry(state, item.issue.slug, heading + wording.message(item), item=item)
            if place := item.place:
                cell = f"Cell {place.cell}, line {place.line}: " if place.cell else ""
                entry = entry._replace(
                    message=cell + entry.message, path=place.path, line=place.file_line
                )
            yield entry
    for path, why in report.unread:
        yield Entry("unknown", "unread-file", f"{wording.UNREAD}: {why}", path)
    for gap in report.gaps:
        yield Entry("unknown", "unrecorded-stack", gap)
    for change in report.command.blocking if report.command else ():
        text = "; ".join([change.name, *change.details])
        yield Entry("failed" if change.verdict == "regression" else "unknown", "command", text)


def header(report: Report) -> list[str]:
    lines = [wording.verdict(report)]
    for label, side in (("From", report.before), ("To", report.after)):
        lines += [f"{label}: {side.reading}", *wording.stack_notes(side)]
    lines += [*map(wording.package, report.packages), *wording.unmeasured(report)]
    lines += report.command.notes if report.command else []
    return list(map(printable, [*lines, *wording.fixing(report), *wording.coverage(report)]))
