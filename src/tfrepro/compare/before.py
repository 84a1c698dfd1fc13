"""`--before`: other source for the old stack, laid over its copy of the project."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from dataclasses import dataclass
from pathlib import Path

from tfrepro.errors import BadInput
from tfrepro.scratch import scratch
from tfrepro.trials.command import Command
from tfrepro.trials.project import Copy, Project


@dataclass(frozen=True)
class Before:
    files: Path
    stands_for: Path
    """The user's folder whose files these replace. Data that they lack stays as it is."""

    def lay_over(self, copy: Copy) -> None:
        for folder, _, names in os.walk(self.files):
            for source in (Path(folder, name) for name in names):
                original = self.stands_for / source.relative_to(self.files)
                target = Path(copy.place(str(original)))
                # Writing through a link would change the user's own file.
                stays_inside = target.parent.resolve().is_relative_to(copy.root)
                if stays_inside and source.is_file() and not target.is_dir():
                    target.parent.mkdir(parents=True, exist_ok=True)
                    target.unlink(missing_ok=True)
                    shutil.copy2(source, target)


@contextmanager
def source_before(spec: str, command: Command) -> Iterator[Before]:
    """A folder stands for the working folder, or else for the script's."""
    script = command.script and command.script.resolve()
    with _folder(spec) if Path(spec).is_dir() else _revision(spec) as before:
        places = [before.stands_for, *([script.parent] if script and Path(spec).is_dir() else [])]
        for place in places:
            if not script or (
                script.is_relative_to(place) and (before.files / script.relative_to(place)).exists()
            ):
                yield Before(before.files, place)
                return
        raise BadInput(f"--before {spec}: it has no {command.script}")


@contextmanager
def _folder(spec: str) -> Iterator[Before]:
    with chdir(spec):
        project = Project(Command(()))
    with project.copy() as copy:
        yield Before(copy.folder, Path.cwd())


@contextmanager
def _revision(spec: str) -> Iterator[Before]:
    """Through an index of its own, which leaves the user's repository as it is."""
    with scratch() as folder:

        def git(*words: str, where: Path = Path()) -> str:
            variables = {**os.environ, "GIT_INDEX_FILE": str(folder / "index")}
            done = subprocess.run(
                ["git", *words], cwd=where, env=variables, capture_output=True, text=True
            )
            if done.returncode:
                why = done.stderr.strip().partition("\n")[0].removeprefix("fatal: ")
                raise BadInput(f"--before {spec}: it is no folder, and no git revision ({why})")
            return done.stdout.strip()

        top = Path(git("rev-parse", "--show-toplevel"))
        commit = git("rev-parse", "--verify", "--end-of-options", f"{spec}^{{commit}}")
        git("read-tree", commit, where=top)
        git("checkout-index", "--all", f"--prefix={folder / 'files'}/", where=top)
        yield Before(folder / "files", top)
