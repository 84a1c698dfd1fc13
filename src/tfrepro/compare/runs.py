"""Runs the user's command on one stack, with the recorder in it."""

import json
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tfrepro.compare.before import Before
from tfrepro.compare.recording import Recording, TooLarge, Unsupported
from tfrepro.errors import BadInput, CouldNotTest
from tfrepro.running.runner import Runner
from tfrepro.running.server import guest_script
from tfrepro.scratch import scratch
from tfrepro.stacks.releases import minor
from tfrepro.stacks.stack import Stack
from tfrepro.trials.command import Command
from tfrepro.trials.trial import Job, Trial, ended

MAX_BYTES = 6_000_000_000
"""Of arrays, for each run."""
_BULKY = {"input", "output", "input-gradient", "output-gradient", "gradient"}


@dataclass(frozen=True)
class Run:
    stack: Stack
    recording: Recording
    trial: Trial


@dataclass(frozen=True)
class Script:
    job: Job
    steps: int
    runner: Runner

    @contextmanager
    def run(
        self,
        stack: Stack,
        log: Path,
        *,
        before: Before | None = None,
        replay: Run | None = None,
        noise_in: Collection[str] = (),
    ) -> Iterator[Run]:
        """With `noise_in`, a replay's values are changed in their last bits, and only those kinds
        of the bulky ones are written.
        """
        _require_followable(stack)
        # The order of a set, as of a vocabulary, is chance, and differs between Pythons.
        variables = {"PYTHONHASHSEED": "1"} if {"batch", "labels", "input"} & {*noise_in} else {}
        variables |= self.job.variables
        with scratch() as folder:
            with self.job.project.copy() as copy:
                if before:
                    before.lay_over(copy)
                settings = {
                    "folder": str(folder),
                    "recorded": str(replay.recording.folder) if replay else "",
                    "shake": bool(noise_in),
                    "unwanted": sorted(_BULKY.difference(noise_in)) if noise_in else [],
                    "steps": self.steps,
                    "max_bytes": MAX_BYTES,
                    "root": str(copy.root),
                }
                (folder / "settings.json").write_text(json.dumps(settings))
                flags, words = _split(self.job.command)
                argv = [*flags, _launcher(folder / "guest"), str(folder / "settings.json")]
                run = self.runner.run_command(
                    stack,
                    [*argv, *map(copy.redirect, words)],
                    copy.folder,
                    limits=self.job.limits,
                    variables={name: copy.redirect(value) for name, value in variables.items()},
                    log=log,
                    forks_like=b"" if flags else _lone_source(self.job.command, copy.folder),
                )
                trial = ended(copy, run, log)
            root = json.dumps(str(copy.root))[:-1].encode()
            recording = Recording(folder, lambda events: events.replace(root + b"/", b'"/'))
            if recording.all(TooLarge):
                raise BadInput(
                    f"the weights, outputs and gradients of {self.steps} steps come to over "
                    f"{MAX_BYTES / 1e9:g} GB, which is more than compare records: "
                    "give it fewer --steps, a smaller batch or a smaller model"
                )
            for refusal in recording.all(Unsupported):
                raise CouldNotTest(f"could not follow the script on {stack.id}: {refusal.why}")
            yield Run(stack, recording, trial)


def _require_followable(stack: Stack) -> None:
    request = stack.request
    is_old = minor(request.tensorflow) < (1, 10) or minor(request.keras or "3.0") < (2, 2)
    if is_old or stack.lock.python_minor.startswith("2."):
        raise CouldNotTest(
            f"compare cannot follow {stack.id}: it needs Python 3, TensorFlow 1.10 or later, "
            "and standalone Keras 2.2 or later"
        )


def _launcher(folder: Path) -> str:
    package = folder / "tfrepro_compare"
    shutil.copytree(guest_script("compare"), package, ignore=shutil.ignore_patterns("__pycache__"))
    return str((package / "launch.py").rename(folder / "launch.py"))


def _split(command: Command) -> tuple[list[str], list[str]]:
    """Python's own options, and what it is to run."""
    argv = list(command.argv)
    at = 0
    while argv[at].startswith("-") and argv[at] not in ("-m", "-c"):
        at += 2 if argv[at] in ("-W", "-X") else 1
    return argv[:at], argv[at:]


def _lone_source(command: Command, folder: Path) -> bytes:
    """That of a script with no module beside it, which might set something up before an import."""
    if not command.script or command.script.is_absolute():
        return b""
    script = folder / command.script
    beside = {*script.parent.glob("*.py"), *script.parent.glob("*/*.py")}
    return script.read_bytes() if beside == {script} else b""
