"""Workflow commands, which GitHub Actions shows as annotations."""

from tfrepro.gate.formats.entries import Entry, entries, header
from tfrepro.gate.report import Report
from tfrepro.prose import printable

_LEVELS = {"failed": "error", "unknown": "warning"}
_DATA = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY = _DATA | str.maketrans({":": "%3A", ",": "%2C"})


def render(report: Report) -> str:
    found = list(entries(report))
    summary = header(report)
    # GitHub shows ten annotations of a level for a step, so what was not checked shares one.
    if unchecked := dict.fromkeys(entry.rule for entry in found if entry.state == "unchecked"):
        summary.append(f"Not checked: {', '.join(unchecked)}")
    commands = [_command(entry) for entry in found if entry.state in _LEVELS]
    text = "\n".join(summary).translate(_DATA)
    return "\n".join([*commands, f"::notice title=tfrepro gate::{text}"])


def _command(entry: Entry) -> str:
    properties = {"file": entry.path, "line": entry.line, "title": f"tfrepro {entry.rule}"}
    written = (f"{name}={str(v).translate(_PROPERTY)}" for name, v in properties.items() if v)
    message = printable(entry.message).translate(_DATA)
    return f"::{_LEVELS[entry.state]} {printable(','.join(written))}::{message}"
