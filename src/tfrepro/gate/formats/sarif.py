"""SARIF 2.1.0, for code scanning."""

from collections.abc import Callable
from functools import cache
from importlib.metadata import version
from pathlib import Path
from urllib.parse import quote

from tfrepro.analysis.source import read_source
from tfrepro.analysis.splicing import SavedFile
from tfrepro.gate.formats.entries import Entry, entries, header
from tfrepro.gate.formats.json import dumps
from tfrepro.gate.report import Report
from tfrepro.rules.judge import Rule
from tfrepro.secrets import masked

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_NO_FILE = "tfrepro-gate"
"""The place of a finding that is about the move, where no file names either stack."""
_REGION = ("startLine", "startColumn", "endLine", "endColumn")
_LEVELS = {"failed": "error", "accepted": "note", "unknown": "warning", "unchecked": "note"}


def render(report: Report) -> str:
    results = []
    notifications = [_result(Entry("unchecked", "", " ".join(header(report))))]
    issues: dict[str, Rule] = {}
    # GitHub refuses a result without a location. With no code, the stack's own line is the place.
    pins = (line for side in (report.after, report.before) for line in side.reading.lines)
    path, line = next(((pin.path, pin.number) for pin in pins if pin.number), (_NO_FILE, 1))
    saved = cache(_saved)
    for entry in entries(report):
        if entry.state == "failed" and not entry.path:
            entry = entry._replace(path=path, line=line)
        # It ignores `suppressions`, so an accepted finding is no result.
        if entry.state == "failed" or (entry.state == "unknown" and entry.line):
            results.append({"ruleId": entry.rule, **_result(entry), **_fixes(entry, saved)})
            issues |= {entry.rule: entry.item.issue} if entry.item else {}
        else:
            notifications.append(_result(entry))
    driver = {
        "name": "tfrepro",
        "version": version("tfrepro"),
        "rules": list(map(_rule, issues.values())),
    }
    invocation = {
        "executionSuccessful": True,  # it ran to its end; GitHub rejects any other upload
        "exitCode": int(report.status),
        "toolExecutionNotifications": notifications,
    }
    run: dict[str, object] = {
        "tool": {"driver": driver},
        "invocations": [invocation],
        "results": results,
    }
    run["columnKind"] = "unicodeCodePoints"
    return dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]})


def _rule(issue: Rule) -> dict[str, object]:
    return {
        "id": issue.slug,
        "shortDescription": {"text": issue.title},
        "fullDescription": {"text": issue.cause},
        "help": {"text": f"{issue.fix}\n\n{issue.diff()}"},
        **({"helpUri": issue.sources[0]} if issue.sources else {}),
    }


def _result(entry: Entry) -> dict[str, object]:
    result: dict[str, object] = {"level": _LEVELS[entry.state], "message": _text(entry.message)}
    if entry.path:
        region = {"region": {"startLine": entry.line}} if entry.line else {}
        result["locations"] = [{"physicalLocation": {**_artifact(entry), **region}}]
    return result


def _artifact(entry: Entry) -> dict[str, object]:
    path = Path(entry.path)
    return {
        "artifactLocation": {"uri": path.as_uri() if path.is_absolute() else quote(path.as_posix())}
    }


def _saved(file: Path) -> SavedFile:
    content = file.read_bytes()
    return SavedFile(content, read_source(file, content))


def _fixes(entry: Entry, saved: Callable[[Path], SavedFile]) -> dict[str, object]:
    """Only an edit that `--fix` would write: tools apply these without reading the message."""
    item = entry.item
    if not (item and item.file and item.edit) or item.edit.doubt:
        return {}
    file, replacements = saved(item.file), []
    for each in item.edit.replacements:
        start, end, text = file.splice(each.start, each.end, each.text)
        if masked(text) != text:
            return {}
        region = dict(zip(_REGION, (*file.position(start), *file.position(end)), strict=True))
        replacements.append({"deletedRegion": region, "insertedContent": {"text": text}})
    change = {**_artifact(entry), "replacements": replacements}
    return {"fixes": [{"description": _text(item.issue.fix), "artifactChanges": [change]}]}


def _text(message: str) -> dict[str, str]:
    """Square brackets could make a link, and braces a placeholder."""
    escapes = {"[": r"\[", "]": r"\]", "{": "{{", "}": "}}"}
    return {"text": message.translate(str.maketrans(escapes))}
