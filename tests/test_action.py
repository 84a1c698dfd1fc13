"""The action's own script, run as a job in a container would run it."""

import os
import subprocess
from pathlib import Path

import yaml

ROOT = Path(__file__).parents[1]
PYTHON = """#!/bin/sh
case ":$LD_LIBRARY_PATH:" in *":{lib}:"*) ;; *) echo "libpython is not found"; exit 127;; esac
[ "$3" != venv ] || {{ mkdir -p "$4/bin"; cp "$0" "$4/bin/python"; }}
"""


def test_python_finds_its_library(tmp_path):
    (python := tmp_path / "x64" / "bin" / "python").parent.mkdir(parents=True)
    python.write_text(PYTHON.format(lib=tmp_path / "x64" / "lib"))
    python.chmod(0o755)
    script = yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"][-1]["run"]
    variables = {"PATH": os.environ["PATH"], "GATE_PYTHON": python, "RUNNER_TEMP": tmp_path}
    variables |= {name: tmp_path / name for name in ("GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY")}
    subprocess.run(["bash", "-eo", "pipefail", "-c", script], env=variables, check=True)
    assert (tmp_path / "GITHUB_OUTPUT").read_text() == "status=0\n"


def test_the_example_needs_nothing_that_a_fork_lacks():
    text = (ROOT / "examples" / "gate-dependency-bump.yml").read_text()
    assert "vars." not in text and "secrets." not in text
