"""The plain way: a session for each stack, pip, and pytest starting a process for each script."""

import json
import os
import sys
from pathlib import Path

import nox

PLAN = json.loads(Path(os.environ["PLAIN_PLAN"]).read_text())


def define_install(stack: str, python: str, lock: str, prefix: str) -> None:
    @nox.session(name=f"install-{stack}", venv_backend="none")
    def install(session: nox.Session) -> None:
        session.run(python, "-m", "venv", prefix)  # nox's own refuses Python 3.5
        pip = (f"{prefix}/bin/python", "-m", "pip", "install")
        session.run(*pip, "pip==20.3.4; python_version < '3.8'")  # theirs cannot read the wheels
        session.run(*pip, "--no-deps", "-r", lock)


def define_test(number: int, stack: str, pins: list[str], jobs: list[dict[str, str]]) -> None:
    @nox.session(name=f"test-{number}", venv_backend="none")
    def test(session: nox.Session) -> None:
        pip = (jobs[0]["python"], "-m", "pip")
        if pins:
            session.run(*pip, "install", "--no-deps", *pins)
        session.run(
            *(sys.executable, "-m", "pytest", "-c", os.devnull, "--noconftest", "scripts.py"),
            *("-p", "no:cacheprovider", "-n", "auto" if len(jobs) > 2 else "0"),
            env={"PLAIN_BATCH": str(number)},
        )
        if pins:
            session.run(*pip, "uninstall", "--yes", *pins)
            session.run(*pip, "install", "--no-deps", "-r", PLAN["installs"][stack]["lock"])


for stack, install in PLAN["installs"].items():
    define_install(stack, **install)
for number, batch in enumerate(PLAN["batches"]):
    define_test(number, **batch)
