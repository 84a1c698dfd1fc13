"""The sentences that the formats share."""

from collections import Counter
from collections.abc import Iterator, Sequence

from tfrepro.catalogue.issue import Issue
from tfrepro.census.rule import ApiRule
from tfrepro.companions.advice import Advice
from tfrepro.errors import Exit
from tfrepro.gate.report import Item, Report, Section
from tfrepro.prose import counted
from tfrepro.rules import stand_ins
from tfrepro.rules.changes import TITLES
from tfrepro.rules.rewrites.edits import Edit
from tfrepro.rules.side import Side
from tfrepro.secrets import masked

_DIFF_LINES = 8
_LONGEST_LINE = 160
_UNMEASURED_SHOWN = 20
_NOUNS = {Issue: "known issue", ApiRule: "API change", Advice: "broken package"}

LISTS: dict[Section, str] = {
    "unknown": "Unknown",
    "guarded": "Allowed for by a version check or a try",
    "unseen": "Not checked: this code could meet it, but source cannot tell",
    "uncalled": "Not checked: a dependency breaks here, if that code is ever run",
    "inexpressible": "Not checked: cannot be written for the target",
    "conditional": "Only with other versions of a package",
    "accepted": "Accepted",
    "fixed": "Fixed by this move",
}
UNCHECKED: tuple[Section, ...] = ("unseen", "uncalled", "inexpressible")
UNREAD = "Not checked: could not be read"
PACKAGES = "Packages"
DEPENDENCIES = "In your dependencies"


def verdict(report: Report) -> str:
    findings = report["findings"]
    files = counted(report.files or 0, "file")
    if findings:
        rules = Counter({item.issue.slug: type(item.issue) for item in findings}.values())
        issues = " and ".join(counted(rules[of], noun) for of, noun in _NOUNS.items() if rules[of])
        silent = len({item.issue.slug for item in findings if item.kind == "wrong-result"})
        where = f" at {counted(len(findings), 'place')} in the {files} read" if report.files else ""
        changing = len({item.issue.slug for item in findings if item.was_silent})
        kinds = [f"{silent} silent"] if silent or not changing else []
        kinds += [f"{changing} silent until now, whose fix changes results"] if changing else []
        return f"FAIL: this move brings {issues} ({', '.join(kinds)}){where}."
    found = (
        f"no known issue was found in {files}"
        if report.files is not None
        else "no known issue starts"
    )
    if report.status == Exit.FINDINGS:
        return f"FAIL: the command breaks on the target; {found}."
    if report.status == Exit.COULD_NOT_TEST:
        return f"UNKNOWN: {found}, but not everything could be checked."
    caveats = [] if report.before.exact and report.after.exact else ["by stand-in stacks"]
    caveats = [] if report.after.measured or report.before.measured else caveats
    if unchecked := {item.issue.slug for section in UNCHECKED for item in report[section]}:
        caveats.append(f"{counted(len(unchecked), 'issue')} not checked")
    return f"PASS: {found} ({'; '.join(caveats)})." if caveats else f"PASS: {found}."


def stack_notes(side: Side) -> Iterator[str]:
    yield from map(str, side.reading.lines)
    yield from side.reading.notes
    if side.measured:
        yield f"Measured on this very stack: {counted(len(side.measured), 'issue')}."
    if side.exact:
        return
    for stack in side.recorded:
        differences = "; ".join(stand_ins.differences(side.stack, stack)) or "the same versions"
        rest = " for any other" if side.measured else ""
        yield f"Not in the record. {stack.id} stood in{rest}: {differences}."
    if not side.measured:
        yield "--measure runs the issues on this very stack."


def label(item: Item) -> str:
    return "silent" if item.kind == "wrong-result" else item.kind


def effect(item: Item) -> str:
    if item.from_census:
        return ""
    text = f"{TITLES[item.change].capitalize()}: {item.symptom.summary}" if item.symptom else ""
    return f"{text} {item.note}" if item.was_silent else text


def fix_heading(item: Item) -> str:
    if item.from_census:
        return "Fix"
    return "Tested fix" if item.fix_passed else "Fix, which failed on the target"


def fix_diff(item: Item) -> list[str]:
    """The lines that change. `tfrepro show` has them in context."""
    if item.fix_command:
        return [item.fix_command]
    if item.edit:  # the user's own line says more than the repro's
        return []
    lines = item.issue.diff().splitlines()[2:]
    changed = [line for line in lines if line.startswith(("+", "-")) and line[1:].strip()]
    return changed if len(changed) <= _DIFF_LINES else [*changed[: _DIFF_LINES - 1], "..."]


def message(item: Item) -> str:
    """All about an item but its place, in one paragraph."""
    parts = [f"{item.issue.title}.", effect(item)]
    parts += [f"({item.note})"] if item.note and not item.was_silent else []
    if item.first_bad:
        parts += [f"First bad: {item.first_bad}.", f"{fix_heading(item)}: {item.issue.fix}"]
    parts += [item.issue.fix] if isinstance(item.issue, Advice) else []
    if edit := item.edit:
        parts += [f"{edit_heading(edit)}: `{' ; '.join(edit_lines(edit))}`.", doubt(edit)]
    parts += [instead(item)] + [f"To check it: {item.check}"] * bool(item.check)
    return " ".join(" ".join(parts).split())


def package(advice: Advice) -> str:
    name = f"{advice.package.name} {advice.yours}".strip()
    return f"{name}: {advice.fix}"


def unmeasured(report: Report) -> Iterator[str]:
    if names := report.unmeasured:
        more = len(names) - _UNMEASURED_SHOWN
        rest = f" and {more:,} more" if more > 0 else ""
        yield f"Not measured: {', '.join(names[:_UNMEASURED_SHOWN])}{rest}."


def instead(item: Item) -> str:
    """The census's replacement, beside the general fix of an issue."""
    known = item.broken and item.broken.replacement and not item.from_census
    return ApiRule(item.broken).fix if item.broken and known else ""


def edit_heading(edit: Edit) -> str:
    return "Consider" if edit.doubt else "--fix writes"


def edit_lines(edit: Edit) -> list[str]:
    lines = [masked(line).strip()[:_LONGEST_LINE] for line in edit.lines] or ["(the line goes)"]
    return lines if len(lines) <= _DIFF_LINES else [*lines[: _DIFF_LINES - 2], "...", lines[-1]]


def doubt(edit: Edit) -> str:
    return f"Not applied, since {edit.doubt}." if edit.doubt else ""


def extent(items: Sequence[Item]) -> str:
    return f"{counted(len(items), 'place')} in {counted(len({i.file for i in items}), 'file')}"


def fixing(report: Report) -> Iterator[str]:
    """What `--fix` has done, or would do."""
    if report.applied is not None:
        yield f"--fix mended {extent(report.applied)}."
    elif safe := [item for item in report["findings"] if item.edit and not item.edit.doubt]:
        yield f"--fix mends {extent(safe)}, and --diff shows how."


def coverage(report: Report) -> Iterator[str]:
    if report.coverage:
        resolved, unresolved = report.coverage
        judged = f"The census judged {counted(resolved, 'call')} into the libraries"
        yield f"{judged}; {unresolved:,} more could not be resolved."
        if unresolved and report.traced is None:
            yield "Add `-- COMMAND` to see what those really call."
    if report.dependencies:
        yield f"Of the dependencies, these were read: {', '.join(report.dependencies)}."
    if report.traced is not None:
        yield f"A traced run on the source showed {counted(report.traced, 'distinct call')}."


def places(group: Sequence[Item], most: int) -> list[str]:
    found = [str(item.place) for item in group if item.place]
    return found if len(found) <= most else [*found[:most], f"{len(found) - most} more"]
