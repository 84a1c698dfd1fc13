"""The whole record as one JSON document. docs/report.md describes its keys."""

from collections.abc import Iterator

import msgspec

from tfrepro.record.cell import Cell
from tfrepro.record.kerases import other_keras
from tfrepro.record.profile import Profile
from tfrepro.report import companions
from tfrepro.report.digest import Digest
from tfrepro.running.outcome import as_json
from tfrepro.stacks.stack import Stack

FORMAT = 1


def record_json(digest: Digest) -> Iterator[str]:
    """In pieces, since the whole is many times the size of the record in memory."""
    head = {
        "format": FORMAT,
        "stacks": [_stack(stack) for stack in digest.stacks],
        "companions": list(map(companions.document, companions.rows(digest.workspace.companions))),
        "issues": [],
    }
    yield msgspec.json.encode(head).decode().removesuffix("]}")
    for at, profile in enumerate(digest.profiles):
        yield "," * bool(at) + msgspec.json.encode(_issue(digest, profile)).decode()
    yield "]}\n"


def _stack(stack: Stack) -> dict[str, object]:
    return msgspec.structs.asdict(stack.versions) | {
        "axis": stack.axis,
        "flavour": stack.flavour,
        "as_of": stack.lock.as_of,
        "packages": {name: pin.version for name, pin in stack.lock.pins.items()},
    }


def _issue(digest: Digest, profile: Profile) -> dict[str, object]:
    issue, standings = profile.issue, digest.standings[profile.issue.slug]
    return {
        "slug": issue.slug,
        "title": issue.title,
        "nature": issue.nature,
        "area": issue.area,
        "kinds": issue.kinds,
        "cause": issue.cause,
        "fix": issue.fix,
        "reported": issue.reported,
        "found_by": issue.found_by,
        "sources": issue.sources,
        "related": issue.related,
        "scope": issue.applies and issue.applies.reason,
        "confirmed": profile.confirmed,
        "range": digest.ranges[issue.slug],
        "symptoms": issue.symptoms,
        "scripts": {
            name: msgspec.structs.asdict(script) | {"code": issue.text(name)}
            for name, script in issue.scripts.items()
        },
        "cells": {
            stack.id: _cell(profile.row.get(stack.id), standings[stack.id].state)
            | {"other_keras": other_keras(issue, stack)}
            for stack in digest.stacks
        },
    }


def _cell(cell: Cell | None, standing: str) -> dict[str, object]:
    cell = cell or Cell("not-run", reason="no run is recorded")
    return {
        "verdict": cell.verdict,
        "standing": standing,
        "symptom": cell.symptom or None,
        "reason": cell.reason or None,
        "runs": cell.runs,
        "outcomes": {name: as_json(outcome) for name, outcome in cell.outcomes.items()},
    }
