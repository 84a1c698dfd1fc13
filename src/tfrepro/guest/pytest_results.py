"""A pytest plugin that writes each test's result beside itself, one JSON line as it happens.

A JUnit file is written only at the end, so it would be lost with a test that kills the process.
"""

import json
import os

MYPY = False
if MYPY:
    from typing import Any  # noqa: F401

_PATH = os.path.join(os.path.dirname(os.path.abspath(__file__)), "results.jsonl")


def _write(test, state, report=None):
    # type: (str, str, Any) -> None
    if "PYTEST_XDIST_WORKER" not in os.environ:  # the controller hears of every report
        line = {"test": test, "state": state}
        if report:
            line.update(text=_failure(report), frames=report.longreprtext[-20000:])
        with open(_PATH, "a") as stream:
            stream.write(json.dumps(line) + "\n")


def _failure(report):
    # type: (Any) -> Any
    crash = getattr(report.longrepr, "reprcrash", None)
    return crash.message if crash else report.longreprtext


def pytest_collectreport(report):
    # type: (Any) -> None
    if not report.passed:
        _write(report.nodeid, report.outcome, report)


def pytest_runtest_logstart(nodeid):
    # type: (str) -> None
    _write(nodeid, "started")


def pytest_runtest_logreport(report):
    # type: (Any) -> None
    if report.failed:
        _write(report.nodeid, "failed", report)
    elif report.skipped or report.when == "call":
        _write(report.nodeid, report.outcome)
