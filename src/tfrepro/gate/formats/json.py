"""For programs."""

from typing import get_args

import msgspec

from tfrepro.companions.advice import Advice
from tfrepro.gate.formats import wording
from tfrepro.gate.report import Item, Report, Section
from tfrepro.rules import stand_ins
from tfrepro.rules.side import Side

_API = ("name", "what", "detail", "replacement")
_NOT_MEASURED = {"name": "", "advice": "not-measured", "breaks": False} | dict.fromkeys(
    ("yours", "version", "newest_tensorflow", "measured_on", "problem", "text")
)
_VERDICTS = {0: "pass", 1: "fail", 3: "unknown"}


def render(report: Report) -> str:
    document = {
        "verdict": _VERDICTS[report.status],
        "summary": wording.verdict(report),
        "from": _stack(report.before),
        "to": _stack(report.after),
        "files": report.files,
        "coverage": report.coverage and {**report.coverage._asdict(), "traced": report.traced},
        **{section: list(map(_item, report[section])) for section in get_args(Section)},
        "applied": None if report.applied is None else list(map(_item, report.applied)),
        "packages": [
            *(_package(each, bool(report.of_package(each))) for each in report.packages),
            *({**_NOT_MEASURED, "name": name} for name in report.unmeasured),
        ],
        "unread": [{"path": path, "reason": why} for path, why in report.unread],
        "gaps": report.gaps,
        "command": report.command.document() if report.command else None,
    }
    return dumps(document)


def dumps(document: object) -> str:
    return msgspec.json.format(msgspec.json.encode(document)).decode()


def _stack(side: Side) -> dict[str, object]:
    return msgspec.structs.asdict(side.reading.versions) | {
        "recorded": side.exact,
        "stand_ins": [
            {"id": stack.id, "differences": stand_ins.differences(side.stack, stack)}
            for stack in ([] if side.exact else side.recorded)
        ],
        "measured": sorted(side.measured),
        "notes": [*wording.stack_notes(side), *(f"No stand-in has {gap}." for gap in side.gaps)],
    }


def _package(advice: Advice, breaks: bool) -> dict[str, object]:
    return {
        "name": advice.package.name,
        "advice": advice.action,
        "breaks": breaks,
        "yours": advice.yours or None,
        "version": advice.version or None,
        "newest_tensorflow": advice.newest_tensorflow or None,
        "measured_on": advice.column or None,
        "problem": advice.problem or None,
        "text": advice.fix,
    }


def _item(item: Item) -> dict[str, object]:
    place = item.place
    return {
        "slug": item.issue.slug,
        "kind": item.kind,
        "path": place and place.path,
        "line": place and place.line,
        "cell": (place and place.cell) or None,
        "code": item.code or None,
        "change": item.change,
        "title": item.issue.title,
        "symptom": (item.symptom and item.symptom.summary) or None,
        "first_bad": item.first_bad or None,
        "fix": item.issue.fix,
        "fix_command": item.fix_command or None,
        "fix_passed": item.fix_passed if item.first_bad and not item.from_census else None,
        "note": item.note or None,
        "api": {key: getattr(item.broken, key) or None for key in _API} if item.broken else None,
        "dependency": item.dependency or None,
        "check": item.check or None,
        "edit": item.edit and {"lines": item.edit.lines, "doubt": item.edit.doubt or None},
    }
