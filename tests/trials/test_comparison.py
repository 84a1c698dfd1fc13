"""Real pytest runs, on this interpreter. A variable stands in for the release."""

import sys
from pathlib import Path

import pytest

from tfrepro.locking.extras import Extras
from tfrepro.running.outcome import Limits, Outcome
from tfrepro.stacks.lock import Lock
from tfrepro.stacks.stack import Request, Stack
from tfrepro.trials.command import parse_command
from tfrepro.trials.comparison import changes, verdict_of
from tfrepro.trials.project import Project
from tfrepro.trials.trial import Job

HERE = Stack(Request(tensorflow="0", python="3"), Lock("3", {}), interpreter=Path(sys.executable))
HEAD = "import os, pytest\nNEW = os.environ['RELEASE'] == 'new'\n"
PASSED, FAILED = Outcome("passed"), Outcome("raised", "KeyError", "1")
FORGOTTEN = Outcome("raised", "ModuleNotFoundError", "No module named 'pandas'")


@pytest.fixture
def compare(tmp_path, monkeypatch):
    def compare(**modules):
        (tmp_path / "app").mkdir()
        monkeypatch.chdir(tmp_path / "app")
        for name, source in modules.items():
            Path(f"{name}.py").write_text(HEAD + source)
        command = parse_command(["pytest"])
        trials = []
        for release in ("old", "new"):
            variables = {"RELEASE": release, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
            job = Job(command, Project(command), Extras(), variables, Limits())
            trials.append(job.run(HERE, tmp_path / "log"))
        return {c.name: (c.verdict, c.after.type) for c in changes("command", *trials, [])}

    return compare


def test_each_test_gets_its_own_verdict(compare):
    found = compare(
        test_a="""
def test_breaks(): assert not NEW
def test_broken(): raise KeyError(1)
def test_mends(): assert NEW
def test_fine(): pass
@pytest.mark.skipif(NEW, reason="")
def test_now_skipped(): pass
@pytest.mark.skip
def test_never_run(): pass
""",
        test_b="if NEW: from os import gone\ndef test_lost(): pass\n",
    )
    assert found == {
        "test_a.py::test_breaks": ("regression", "AssertionError"),
        "test_a.py::test_broken": ("already-broken", "KeyError"),
        "test_a.py::test_mends": ("fixed", ""),
        "test_a.py::test_fine": ("passes", ""),
        "test_a.py::test_now_skipped": ("could-not-test", ""),
        "test_b.py::test_lost": ("regression", "ImportError"),
    }


def test_a_crash_is_laid_to_its_test_and_later_tests_are_untested(compare):
    found = compare(test_a="def test_1(): NEW and os.abort()\ndef test_2(): pass\n")
    assert list(found.values()) == [("regression", "SIGABRT"), ("could-not-test", "")]


def test_an_old_failure_does_not_hide_that_nothing_runs_now(compare):
    tests = "def test_1(): pass\ndef test_2(): assert False\n"
    found = compare(conftest="if NEW: raise ValueError('no')\n", test_a=tests)
    assert found == {"command": ("regression", "ValueError")}


def test_no_tests_is_no_pass(compare):
    assert compare(helper="") == {"command": ("could-not-test", "")}


@pytest.mark.parametrize(
    ("before", "after", "verdict"),
    [
        (PASSED, Outcome("timed-out", "time"), "regression"),
        (Outcome("timed-out", "time"), Outcome("timed-out", "time"), "could-not-test"),
        (Outcome("not-run"), FAILED, "could-not-test"),
        (FAILED, Outcome("not-run"), "could-not-test"),
        (FORGOTTEN, FORGOTTEN, "could-not-test"),
        (PASSED, FORGOTTEN, "could-not-test"),
    ],
)
def test_what_was_not_tested_is_never_a_verdict_on_the_code(before, after, verdict):
    assert verdict_of(before, after) == verdict


def test_tests_that_are_all_skipped_are_no_pass(compare):
    found = compare(test_a="@pytest.mark.skip\ndef test_1(): pass\n")
    assert found == {"command": ("could-not-test", "")}
