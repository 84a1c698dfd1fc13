import subprocess
import sys

import pytest

from tfrepro.cli import main

ELSEWHERE = """
import platform, sys
platform.system = lambda: "Darwin"
sys.modules["rattler"] = None
from tfrepro.cli import program
program()
"""


@pytest.mark.parametrize("command", ["bisect --help", "watch", "lock --help", "env list", "matrix"])
def test_off_linux_it_is_one_sentence(command):
    run = subprocess.run(
        [sys.executable, "-c", ELSEWHERE, *command.split()], capture_output=True, text=True
    )
    assert (run.returncode, run.stderr.count("\n")) == (3, 1)
    assert "needs Linux on x86-64" in run.stderr


@pytest.mark.parametrize(("command", "stream"), [("explain <&-", "input"), ("list >&-", "output")])
def test_a_closed_stream_is_one_sentence(command, stream):
    run = subprocess.run(
        f"{sys.executable} -m tfrepro {command}", shell=True, stderr=subprocess.PIPE, text=True
    )
    assert (run.returncode, run.stderr.count("\n")) == (2, 1)
    assert f"standard {stream} is closed" in run.stderr


def test_help_puts_users_commands_before_the_maintainers(capsys):
    with pytest.raises(SystemExit):
        main(["--help"])
    users, maintainers = capsys.readouterr().out.split("Maintain a catalogue:")
    assert "\n  gate " in users and "\n  compare " in users and "\n  matrix " in maintainers
