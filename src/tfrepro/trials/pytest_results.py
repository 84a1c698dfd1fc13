"""The host's side of `guest/pytest_results.py`: an outcome for each of the user's tests."""

import re
import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from tfrepro.running.outcome import Outcome
from tfrepro.running.server import guest_script

SKIPPED = Outcome("not-run", message="skipped")

_PLUGIN = "tfrepro_pytest_results"
_EXCEPTION = re.compile(r"(?:\w+\.)*([A-Z]\w*)(?:: (.*)|:?)", re.DOTALL)


class _Line(msgspec.Struct):
    test: str
    state: str
    text: str = ""
    frames: str = ""


def with_plugin(argv: Sequence[str], folder: Path) -> list[str]:
    """The command with the plugin switched on. `folder` must be on its PYTHONPATH."""
    shutil.copy(guest_script("pytest_results.py"), folder / f"{_PLUGIN}.py")
    (folder / "results.jsonl").touch()
    at = argv.index("-m") + 2
    # One module that no longer imports must not hide the results of the others.
    return [*argv[:at], "-p", _PLUGIN, "--continue-on-collection-errors", *argv[at:]]


def read_tests(folder: Path, process: Outcome) -> dict[str, Outcome]:
    """By node id. A test that started and never ended has the outcome of the process."""
    tests: dict[str, Outcome | None] = {}
    for text in (folder / "results.jsonl").read_bytes().splitlines():
        with suppress(msgspec.DecodeError):  # the process was killed halfway through this line
            line = msgspec.json.decode(text, type=_Line)
            earlier = tests.get(line.test)
            if line.state == "started":
                tests[line.test] = None
            elif not earlier or earlier.status != "raised":
                ended = {"passed": Outcome("passed"), "skipped": SKIPPED}.get(line.state)
                tests[line.test] = ended or msgspec.structs.replace(
                    failure_in(line.text), frames=line.frames
                )
    return {test: outcome or process for test, outcome in tests.items()}


def failure_in(text: str) -> Outcome:
    """pytest gives a test's exception as `Type: message`, and a module's in lines marked E."""
    if blocks := re.findall(r"(?m)(?:^E(?: .*)?$\n?)+", text):
        text = re.sub(r"(?m)^E *", "", blocks[-1])
    text = text.strip()
    for candidate in (text, text.rpartition("\n")[2]):  # a SyntaxError quotes the source first
        if found := _EXCEPTION.fullmatch(candidate):
            return Outcome("raised", found[1], found[2] or "")
        if text.startswith("assert"):
            return Outcome("raised", "AssertionError", text)
    return Outcome("raised", "Failed", text)
