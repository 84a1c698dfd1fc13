"""Turns how a process ended, and the exceptions that it reported, into an outcome."""

import os
import signal
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import msgspec

from tfrepro.running.outcome import Limits, Link, Outcome

_MAX_LINKS = 8
_LAST_LINES = 40


class _Report(msgspec.Struct):
    links: list[Link]
    frames: str = ""


def outcome_of(ending: Mapping[str, Any], reports: bytes, output: str, limits: Limits) -> Outcome:
    links, frames = list[Link](), ""
    for line in reports.splitlines():
        with suppress(msgspec.DecodeError):  # the script was killed halfway through this line
            report = msgspec.json.decode(line, type=_Report)
            links, frames = links + report.links, frames + report.frames
    process = _process_outcome(ending, output, limits)
    if not links:
        return process
    first, *chain = list(dict.fromkeys(links))[:_MAX_LINKS]
    aftermath = {
        "timed-out": "then hung",
        "crashed": f"then died of {process.type}",
        "over-limit": f"then passed the {process.type} limit",
    }
    note = aftermath.get(process.status, "")
    return Outcome("raised", first.type, first.message, tuple(chain), note, frames)


def _process_outcome(ending: Mapping[str, Any], output: str, limits: Limits) -> Outcome:
    match ending.get("stopped"):
        case "memory":
            return Outcome("over-limit", "memory", f"more than {limits.memory_mb:g} MB")
        case "output":
            return Outcome("over-limit", "output", f"more than {limits.output_mb:g} MB")
        case "stall":
            return Outcome("timed-out", "stall", f"stood still for {limits.stall_seconds:g} s")
        case "time" | "exit":
            return Outcome("timed-out", "time", f"still running after {limits.seconds:g} s")
    code = os.waitstatus_to_exitcode(ending["status"])
    if code < 0:
        name = next((known.name for known in signal.Signals if known == -code), f"signal {-code}")
        return Outcome("crashed", name, "\n".join(output.splitlines()[-_LAST_LINES:]))
    return Outcome("raised", "SystemExit", f"exit status {code}") if code else Outcome("passed")
