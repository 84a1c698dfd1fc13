"""For a pull request's comment or a step summary."""

from collections.abc import Iterator, Sequence

from tfrepro.census.rule import HEADINGS
from tfrepro.companions.advice import Advice
from tfrepro.gate.formats import wording
from tfrepro.gate.report import Item, Report
from tfrepro.prose import markdown_code, markdown_prose, markdown_text, printable

_MOST_LINES = 20
"""For one issue, or for unread files. GitHub drops a step summary of over 1 MiB."""
_MOST_ENTRIES = 200


def render(report: Report) -> str:
    return "\n".join(_lines(report))


def _lines(report: Report) -> Iterator[str]:
    yield from ("## tfrepro gate", "", f"**{wording.verdict(report)}**", "")
    for label, side in (("From", report.before), ("To", report.after)):
        yield f"- {label}: {markdown_text(str(side.reading))}"
        yield from (f"  - {_code(note)}" for note in wording.stack_notes(side))
    yield from (f"- {_code(gap)}" for gap in report.gaps)
    yield from (
        f"- {markdown_prose(line)}" for line in (*wording.fixing(report), *wording.coverage(report))
    )
    for silent in (True, False):
        known, changes = report.findings(silent)
        for group in known:
            yield from _finding(group)
        for what, groups in changes.items():
            yield from ("", f"### {wording.label(groups[0][0]).title()}: {HEADINGS[what]}", "")
            yield from _capped(list(map(_change, groups)))
    if groups := report.in_dependencies:
        yield from ("", f"### {wording.DEPENDENCIES}", "")
        yield from _capped(list(map(_entry, groups)))
    if report.packages or report.unmeasured:
        yield from ("", f"### {wording.PACKAGES}", "")
        yield from (_package(each, report.of_package(each)) for each in report.packages)
        yield from (f"- {_code(line)}" for line in wording.unmeasured(report))
    for section, heading in wording.LISTS.items():
        if groups := report.groups(section):
            yield from ("", f"### {heading}", "")
            yield from _capped(list(map(_entry, groups)), _MOST_ENTRIES)
    if report.unread:
        yield from ("", f"### {wording.UNREAD}", "")
        yield from _capped([f"- {_code(path)}: {_code(why)}" for path, why in report.unread])
    if report.command:
        yield from ("", "### The command", "", report.command.markdown())


def _finding(group: Sequence[Item]) -> Iterator[str]:
    item = group[0]
    yield from ("", f"### {wording.label(item).title()}: {markdown_prose(item.issue.title)}", "")
    yield f"`{item.issue.slug}`: {markdown_prose(wording.effect(item))}"
    yield from (f"First bad: {item.first_bad}.", "")
    if item.place:
        yield from _capped([f"- {_code(str(i.place))}: {_code(i.code)}{_edit(i)}" for i in group])
        yield ""
    yield f"{wording.fix_heading(item)}: {markdown_prose(item.issue.fix)}"
    if diff := wording.fix_diff(item):
        yield from ("", "````diff", *diff, "````")


def _edit(item: Item) -> str:
    if not (edit := item.edit):
        return ""
    lines = ", ".join(map(_code, wording.edit_lines(edit)))
    return (
        f". {wording.edit_heading(edit)}: {lines}. {markdown_prose(wording.doubt(edit))}".rstrip()
    )


def _change(group: Sequence[Item]) -> str:
    item = group[0]
    said = markdown_prose(f"{item.issue.title}. {item.issue.fix} First bad: {item.first_bad}.")
    where = ", ".join(map(_code, wording.places(group, 3)))
    return f"- `{item.issue.slug}`: {said} {where}{_edit(item)}"


def _package(advice: Advice, found: Sequence[Item]) -> str:
    said = f"**Error** (`{advice.slug}`) " * bool(found) + markdown_text(wording.package(advice))
    details = filter(None, [advice.problem, *wording.places(found, 3)])
    return " ".join([f"- {said}", *map(_code, details)])


def _entry(group: Sequence[Item]) -> str:
    item = group[0]
    parts = [f"- `{item.issue.slug}`: {markdown_prose(item.issue.title)}"]
    parts += map(_code, filter(None, [*wording.places(group, _MOST_LINES), item.note, item.check]))
    return ", ".join(parts)


def _capped(lines: list[str], most: int = _MOST_LINES) -> list[str]:
    more = len(lines) - most
    return [*lines[:most], f"- and {more:,} more"] if more > 0 else lines


def _code(text: str) -> str:
    """In a code span, a user's text cannot become a link, a mention or markup."""
    return markdown_code(printable(text))
