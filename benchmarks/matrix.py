"""The matrix, beside the plain way. Both sides must reach the recorded outcomes."""

import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from benchmarks.baseline import plain_seconds
from benchmarks.floor import floor_seconds
from benchmarks.scripts import WORKSPACE, scripts
from benchmarks.timing import TFREPRO, Cost, costs, row, spread, timed
from tfrepro.catalogue.issue import Issue
from tfrepro.environments import host
from tfrepro.stacks.spec import read
from tfrepro.stacks.stack import Stack
from tfrepro.storage import cache

_DEFAULT = [stack for stack in WORKSPACE.stacks if stack.default]


def built(repeat: int, every: int, slugs: Sequence[str] = ()) -> None:
    named = {read(release, WORKSPACE.stacks).stack.id for release in ("1.15", "2.15", "2.22")}
    stacks, issues = (
        [s for s in WORKSPACE.stacks if s.id in named],
        WORKSPACE.select(slugs)[::every],
    )
    timed(_matrix(stacks, issues))  # builds what is missing, and writes bytecode
    work = f"{len(issues)} issues on 1.15, 2.15 and 2.22, built"
    _compare(work, stacks, issues, repeat, cold=False)
    floor = floor_seconds(scripts(stacks, issues))
    row(f"{work}: floor", f"{floor:.0f} s of CPU, or {floor / host.cores():.0f} s on these cores")


def cold(repeat: int, every: int) -> None:
    issues = WORKSPACE.issues[::every]
    _compare(f"{len(issues)} issues on the default stacks, cold", _DEFAULT, issues, repeat, True)


def first(repeat: int, every: int) -> None:
    issue = [WORKSPACE.issue("lr-silently-ignored")]
    times = [_ours(_DEFAULT[-1:], issue, cold=True).seconds for _ in range(repeat)]
    row(f"One issue on {_DEFAULT[-1].id}, cold", spread(times))


def unchanged(repeat: int, every: int) -> None:
    noxfile = WORKSPACE.root / "noxfile.py"
    command = [sys.executable, "-m", "nox", "-f", noxfile, "-s", "matrix", "--", "--all"]
    times = [timed(command).seconds for _ in range(repeat + 1)]  # the first fills the cache
    row("`nox -s matrix -- --all`, nothing changed", spread(times[1:]))
    row("Disk: the whole cache after that run", _disk(cache()))


def _matrix(stacks: Sequence[Stack], issues: Sequence[Issue]) -> list[str]:
    selection = ["--on", *(s.id for s in stacks), "--issue", *(i.slug for i in issues)]
    return [*TFREPRO, "matrix", "--check", *selection]


def _compare(
    work: str, stacks: Sequence[Stack], issues: Sequence[Issue], repeat: int, cold: bool
) -> None:
    pairs = [
        (_ours(stacks, issues, cold), plain_seconds(scripts(stacks, issues), cold))
        for _ in range(repeat)
    ]
    row(f"{work}: tfrepro", costs([ours for ours, _ in pairs]))
    row(f"{work}: plain", spread([plain for _, plain in pairs]))
    row(f"{work}: ratio", spread([plain / ours.seconds for ours, plain in pairs], "times"))


def _ours(stacks: Sequence[Stack], issues: Sequence[Issue], cold: bool) -> Cost:
    with tempfile.TemporaryDirectory(dir=cache("tmp")) as folder:
        for part in () if cold else ("envs", "pythons", "guards"):
            Path(folder, part).symlink_to(cache(part))
        cost = timed(_matrix(stacks, issues), {"TFREPRO_CACHE": folder})
        disk = f", leaving {_disk(Path(folder))}" if cold else ""
        print(f"tfrepro took {cost.seconds:.0f} s{disk}", file=sys.stderr)
        return cost


def _disk(folder: Path) -> str:
    size = subprocess.check_output(["du", "--summarize", "--block-size=1", folder]).split()[0]
    return f"{int(size) / 1e9:.1f} GB"
