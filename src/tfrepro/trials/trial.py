"""One run of the user's command on one stack."""

import os
import re
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from tfrepro.errors import CouldNotTest
from tfrepro.locking.extras import Extras
from tfrepro.running.outcome import Limits, Outcome
from tfrepro.running.runner import Run, Runner
from tfrepro.scratch import scratch
from tfrepro.secrets import masked
from tfrepro.stacks.reading import Reading
from tfrepro.stacks.stack import Stack
from tfrepro.storage import fingerprint
from tfrepro.trials import pytest_results
from tfrepro.trials.command import Command
from tfrepro.trials.project import Copy, Project
from tfrepro.trials.tracing import Tracer

_FRAME = re.compile(r'(?m)^  File "([^"]+)", line (\d+)')
_NO_MODULE = re.compile(r"(?m)^\S*python[\d.]*: (No module named .*|Error while finding .*)$")
_UNITTEST = re.compile(r"(?m)^Ran (\d+) tests? in \S+\n\nOK(?: \(skipped=(\d+))?")
_CHATTER = re.compile(r"^\s|^(\d{4}-\d\d-\d\d|[IWE]\d{4} |To enable)|WARNING|Warning|s/step")
"""TensorFlow's log, a warning or a progress bar, which differ by release and explain nothing."""


class Trial(msgspec.Struct, frozen=True, omit_defaults=True):
    outcome: Outcome
    log: str = ""
    """The file that holds all that the command printed."""
    place: str = ""
    """The last line of the user's own code in the traceback, as `train.py:12`."""
    tests: dict[str, Outcome] = {}
    """For pytest, by node id."""
    last_words: str = ""
    """The last line printed, where the command gave only an exit status as its reason."""

    @classmethod
    def not_run(cls, reason: object) -> "Trial":
        return cls(Outcome("not-run", message=str(reason)))

    @property
    def failures(self) -> dict[str, Outcome]:
        """The tests that failed, or else the command's own failure under an empty name."""
        failed = {test: outcome for test, outcome in self.tests.items() if has_failed(outcome)}
        return failed or ({"": self.outcome} if has_failed(self.outcome) else {})


def has_failed(outcome: Outcome) -> bool:
    return outcome.status not in ("passed", "not-run")


@dataclass(frozen=True)
class Job:
    command: Command
    project: Project
    extras: Extras
    variables: Mapping[str, str]
    limits: Limits

    @property
    def fingerprint(self) -> str:
        """Covers all that a trial depends on, but the stack."""
        settings = (self.command.argv, self.project.folder, self.variables, self.limits)
        return fingerprint(ascii(settings), self.project.fingerprint)

    def between(self, ends: Sequence[Reading], stacks: Sequence[Stack]) -> "Job":
        """With the project's own packages, which the ends name, for each stack that lacks them."""
        return replace(self, extras=self.extras.between(ends, stacks))

    def run(self, stack: Stack, log: Path, tracer: Tracer | None = None) -> Trial:
        """Run in a new copy of the project. The stack must already have the extras."""
        with (
            Runner() as runner,
            self.project.copy() as copy,
            scratch() as plugins,
            ExitStack() as tracing,
        ):
            argv = [copy.redirect(word) for word in self.command.argv]
            variables = {name: copy.redirect(value) for name, value in self.variables.items()}
            if tracer:
                variables |= tracing.enter_context(tracer.watching(copy))
            if is_pytest := self.command.module == "pytest":
                argv = pytest_results.with_plugin(argv, plugins)
                search = filter(None, [variables.get("PYTHONPATH"), str(plugins)])
                variables["PYTHONPATH"] = os.pathsep.join(search)
            try:
                run = runner.run_command(
                    stack, argv, copy.folder, limits=self.limits, variables=variables, log=log
                )
            except CouldNotTest as error:
                return Trial.not_run(error)
            outcome = run.outcome
            tests = pytest_results.read_tests(plugins, outcome) if is_pytest else {}
        if outcome.type == "SystemExit":
            if self.command.module and (missing := _NO_MODULE.search(run.output)):
                outcome = Outcome("not-run", message=f"python -m: {missing[1]}")
            elif is_pytest and not tests:
                outcome = _why_no_test_ran(outcome, run.output)
        if outcome.status == "passed" and _tested_nothing(is_pytest, tests, run.output):
            outcome = Outcome("not-run", message="no test ran: all were skipped, or there are none")
        tests = {test: _outside(copy, result) for test, result in tests.items()}
        trial = ended(copy, replace(run, outcome=outcome), log)
        last_words = "" if is_pytest else trial.last_words
        return msgspec.structs.replace(trial, tests=tests, last_words=last_words)


def ended(copy: Copy, run: Run, log: Path) -> Trial:
    """How a run in the copy ended, in terms of the user's own files."""
    is_exit = run.outcome.type == "SystemExit"
    # After any other ending, a traceback in the output is one that the script caught.
    place = _place(copy, run.output) if run.outcome.status == "raised" and not is_exit else ""
    last_words = _last_words(run.output.replace(str(copy.root), "")) if is_exit else ""
    return Trial(_outside(copy, run.outcome), str(log), place, last_words=last_words)


def _tested_nothing(is_pytest: bool, tests: Mapping[str, Outcome], output: str) -> bool:
    if is_pytest:
        return all(each.status == "not-run" for each in tests.values())
    ran = _UNITTEST.search(output)
    return bool(ran and int(ran[1]) <= int(ran[2] or 0))


def _why_no_test_ran(outcome: Outcome, output: str) -> Outcome:
    if re.search(r"(?m)^E ", output):  # a conftest.py failed to import
        return pytest_results.failure_in(output)
    if outcome.message in ("exit status 4", "exit status 5"):
        complaint = re.search(r"(?im)\berror: (?!usage)(.*)", output)
        return Outcome("not-run", message=f"pytest: {complaint[1] if complaint else 'no tests'}")
    return outcome


def _outside(copy: Copy, outcome: Outcome) -> Outcome:
    """The outcome with the user's own paths in place of the copy's, which differ for each run."""
    folder, root = str(copy.folder), str(copy.root)
    return outcome.reworded(lambda text: masked(text.replace(folder, ".").replace(root, "")))


def _last_words(output: str) -> str:
    line = output.rstrip().rpartition("\n")[2]
    return "" if _CHATTER.search(line) else masked(line)


def _place(copy: Copy, output: str) -> str:
    for name, line in reversed(_FRAME.findall(output)):
        path = Path(os.path.normpath(copy.folder / name))
        if path.is_relative_to(copy.root) and copy.project.has(f"/{path.relative_to(copy.root)}"):
            return f"{os.path.relpath(path, copy.folder)}:{line}"
    return ""
