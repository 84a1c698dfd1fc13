"""Timing whole commands, and printing figures with their spread."""

import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

TFREPRO = (
    sys.executable,
    "-c",
    "import sys; from tfrepro.cli import main; status = main(); "
    "print(open('/proc/self/status').read()); sys.exit(status)",
)
"""The `tfrepro` command, which then prints its own peak memory among other things."""


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    """Of tfrepro's own process. 0 for any other command."""


def timed(
    command: Sequence[str | Path],
    variables: Mapping[str, str | Path] | None = None,
    statuses: Sequence[int] = (0,),
    folder: Path | None = None,
) -> Cost:
    """Wall time, with bytecode cached as it is on a user's machine."""
    environment = {**os.environ, **{name: str(value) for name, value in (variables or {}).items()}}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        started = time.perf_counter()
        done = subprocess.run(command, env=environment, cwd=folder, stdout=log, stderr=log)
        elapsed = time.perf_counter() - started
        log.seek(0)
        output = log.read()
    if done.returncode not in statuses:
        sys.exit(f"{output}\n{command[:6]} took {elapsed:.0f} s, with status {done.returncode}")
    peak = re.search(r"VmHWM:\s*(\d+) kB", output)
    return Cost(elapsed, int(peak[1]) * 1024 / 1e6 if peak else 0)


def spread(values: Sequence[float], unit: str = "s") -> str:
    """The median, with the lowest and highest."""
    low, median, high = (
        f"{value:.0f}" if value >= 100 else f"{value:.3g}"
        for value in (min(values), statistics.median(values), max(values))
    )
    runs = "one run" if len(values) == 1 else f"{low} to {high}, {len(values)} runs"
    return f"{median} {unit} ({runs})"


def costs(runs: Sequence[Cost]) -> str:
    peak = max(run.megabytes for run in runs)
    return spread([run.seconds for run in runs]) + (f", {peak:.0f} MB" if peak else "")


def row(work: str, figure: str) -> None:
    print(f"| {work} | {figure} |", flush=True)


def time_row(
    work: str, command: Sequence[str | Path], repeat: int, folder: Path | None = None
) -> None:
    """The first run warms the caches, and does not count."""
    runs = [timed(command, statuses=(0, 1), folder=folder) for _ in range(repeat + 1)]
    row(work, costs(runs[1:]))
