"""The host's side of `guest/tfrepro_server.py`, which describes the protocol."""

import json
import os
import select
import signal
import subprocess
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from functools import cache as memoize
from pathlib import Path
from typing import Any

from tfrepro.scratch import scratch
from tfrepro.storage import cache, fingerprint, write_atomically

_GUEST = Path(__file__).parents[1] / "guest"
_SERVER_FILES = (
    "sitecustomize.py",
    "tfrepro_server.py",
    "tfrepro_supervise.py",
    "tfrepro_watch.py",
)
_START = (
    "import sys; sys.path.insert(0, sys.argv.pop(1)); import tfrepro_server; "
    "del sys.path[0]; tfrepro_server.main()"
)
_PRELOAD_SECONDS = 300


class ServerDied(Exception):
    pass


def guest_script(name: str) -> Path:
    return _GUEST / name


@memoize
def guest_fingerprint() -> str:
    return fingerprint(*(guest_script(name).read_bytes() for name in _SERVER_FILES))


def _guest_folder() -> Path:
    """A copy of the server alone: nothing shadows a standard module, and bytecode lands here."""
    folder = cache("guest", guest_fingerprint())
    for name in _SERVER_FILES:
        source, copy = guest_script(name).read_bytes(), folder / name
        if not copy.exists() or copy.read_bytes() != source:
            write_atomically(copy, source)
    return folder


class Server:
    def __init__(self, python: Path, variables: Mapping[str, str], preload: Sequence[str]) -> None:
        self._folders = ExitStack()
        home = str(self._folders.enter_context(scratch()))
        their_jobs, jobs = os.pipe()
        answers, their_answers = os.pipe()
        self._jobs = os.fdopen(jobs, "wb")
        self._answers = os.fdopen(answers, "rb", buffering=0)
        try:
            self.process = subprocess.Popen(
                [
                    python,
                    "-c",
                    _START,
                    _guest_folder(),
                    str(their_jobs),
                    str(their_answers),
                    *preload,
                ],
                env={**variables, "HOME": home, "TMPDIR": home},
                cwd=home,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                pass_fds=(their_jobs, their_answers),
                start_new_session=True,
            )
        finally:
            os.close(their_jobs)
            os.close(their_answers)
        self._ready = False

    def run(self, job: Mapping[str, object]) -> dict[str, Any]:
        if not self._ready:
            if not select.select([self._answers], [], [], _PRELOAD_SECONDS)[0]:
                raise ServerDied
            self._ready = self._receive()["ready"]
        try:
            self._jobs.write(json.dumps(job).encode() + b"\n")
            self._jobs.flush()
        except BrokenPipeError:
            raise ServerDied from None
        pid = self._receive()["pid"]
        try:
            return self._receive()
        except ServerDied:
            with suppress(ProcessLookupError):
                os.killpg(pid, signal.SIGKILL)
            raise

    def close(self) -> None:
        if not self._ready:
            self.process.kill()  # still importing, so it has no job to end
        with suppress(BrokenPipeError):
            self._jobs.close()
        self.process.wait()
        self._answers.close()
        self._folders.close()

    def _receive(self) -> dict[str, Any]:
        line = self._answers.readline()
        if not line.endswith(b"\n"):
            raise ServerDied
        message: dict[str, Any] = json.loads(line)
        return message
