"""The commands that answer from the record, on today's catalogue and on one ten times its size."""

import shutil
import tempfile
from pathlib import Path

from benchmarks.projects import generated_project
from benchmarks.scripts import WORKSPACE
from benchmarks.timing import TFREPRO, time_row
from tfrepro.record.results import write_cells

_ERROR = "ValueError: Argument(s) not recognized: {'lr': 0.01}\n"


def answers(repeat: int, every: int) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "error.txt").write_text(_ERROR)
        gate = ["--from", "2.10", "--to", "2.22"]
        commands: dict[str, list[str | Path]] = {
            "`list`": ["list"],
            "`show`": ["show", "lr-silently-ignored"],
            "`explain`": ["explain", folder / "error.txt"],
            "`gate`, 20 files": ["gate", generated_project(folder / "small", 20), *gate],
            "`report --html`": ["report", "--html", folder / "site"],
            "`matrix --check`, cached": ["matrix", "--check"],
        }
        for size, root in (
            ("", WORKSPACE.root),
            (", 10 times the issues", _tenfold(folder / "big")),
        ):
            for work, command in commands.items():
                time_row(work + size, [*TFREPRO, *command, "--catalogue", root], repeat)
        for files in (1000, 10_000):
            project = generated_project(folder / str(files), files)
            time_row(f"`gate`, {files:,} files", [*TFREPRO, "gate", project, *gate], repeat)
            diff = [*TFREPRO, "gate", project, *gate, "--diff"]
            time_row(f"`gate --diff`, {files:,} files", diff, repeat)


def _tenfold(root: Path) -> Path:
    suffixes = ["", *(f"-{n}" for n in range(1, 10))]
    for suffix in suffixes:
        for issue in WORKSPACE.issues:
            shutil.copytree(issue.folder, root / "repros" / (issue.slug + suffix))
    for stack in WORKSPACE.stacks:
        cells = {s + suffix: c for s, c in WORKSPACE.cells(stack).items() for suffix in suffixes}
        write_cells(root / "matrix" / "results", stack, cells)
    return root
