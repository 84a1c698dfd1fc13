"""`matrix/companions/`: the packages, a short use of each, and what the runner has measured."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Literal

import msgspec
from packaging.version import Version

from tfrepro.catalogue.behaviour import behaviour
from tfrepro.catalogue.trigger import Trigger
from tfrepro.documents import read_json, read_toml
from tfrepro.running.outcome import Outcome
from tfrepro.stacks.stack import Stack
from tfrepro.storage import fingerprint, write_json

FIRST_RELEASE = (2, 10)
SLUG_PREFIX = "package-"
FULL_WHEEL = "tensorflow"
"""As a need: the stack's tensorflow-cpu lacks a symbol that this wheel has."""

Stage = Literal["install", "import", "use"]


class Package(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    name: str
    module: str
    use: str
    """What its script does, to follow "it cannot"."""
    part: str = ""
    """A name pattern, if the script speaks only for the code that uses such a name."""

    def __post_init__(self) -> None:
        Trigger(use=self.part or self.module)  # refuses what is no pattern

    @property
    def slug(self) -> str:
        return SLUG_PREFIX + self.name


class Try(msgspec.Struct, frozen=True, omit_defaults=True):
    """One release on one stack."""

    version: str
    failed_at: Stage | None = None
    outcome: Outcome = Outcome("passed")
    """Of one that does not install, it is `not-run` with the reason."""
    needs: tuple[str, ...] = ()
    """Requirements that were added since the package imports them without declaring them."""
    moves: tuple[str, ...] = ()
    """The stack's packages that had to change their version, as pins."""
    adds: tuple[str, ...] = ()
    """The other pins that a release which works was installed with."""

    @property
    def needs_in_words(self) -> list[str]:
        return ["tensorflow, not tensorflow-cpu" if n == FULL_WHEEL else n for n in self.needs]

    @property
    def problem(self) -> str:
        return self.outcome.message if self.failed_at == "install" else str(self.outcome)


class Cell(msgspec.Struct, frozen=True, omit_defaults=True):
    inputs: str
    """A fingerprint of the stack's lock and of the script."""
    tries: tuple[Try, ...]
    """Newest first, beginning with the newest release of all."""
    oldest: str = ""
    """No earlier release can be installed on the stack. Empty if that is not known."""

    @property
    def works(self) -> Try | None:
        return next((each for each in self.tries if not each.failed_at), None)

    @property
    def newest(self) -> Try:
        """As it fares with nothing added."""
        return self.tries[0]

    @property
    def furthest(self) -> Try:
        """The newest of the tries that got furthest."""
        stages = [None, "use", "import", "install"]
        return min(self.tries, key=lambda each: stages.index(each.failed_at))

    def speaking_for(self, version: str) -> Try | None:
        """That release's last try, or the failure of a later one that the search holds for it."""
        wanted = Version(version)
        later = [each for each in self.tries if Version(each.version) >= wanted]
        if later and Version(later[-1].version) == wanted:
            return later[-1]
        if self.oldest and wanted < Version(self.oldest):
            why = f"no release before {self.oldest} fits this TensorFlow and Python"
            return Try(version, "install", Outcome("not-run", message=why))
        is_searched = later and (not self.works or Version(self.works.version) < wanted)
        return later[-1] if is_searched else None


class _Packages(msgspec.Struct, forbid_unknown_fields=True):
    package: list[Package] = []


class Table:
    def __init__(self, folder: Path, stacks: Sequence[Stack]) -> None:
        self.folder = folder
        self.columns = [
            stack
            for stack in stacks
            if stack.axis in ("tensorflow", "tf-keras")
            if stack.release_of("tensorflow") >= FIRST_RELEASE
        ]
        self.columns.sort(key=lambda s: (s.axis == "tf-keras", s.release_of("tensorflow")))
        self._rows: dict[str, dict[str, Cell]] = {}

    @cached_property
    def packages(self) -> list[Package]:
        file = self.folder / "packages.toml"
        return read_toml(file, _Packages).package if file.exists() else []

    def script(self, package: Package) -> Path:
        return self.folder / "uses" / f"use_{package.module}.py"

    def inputs(self, package: Package, stack: Stack) -> str:
        does = behaviour(self.script(package).read_bytes())
        return fingerprint(stack.lock.fingerprint, does)

    def column(self, tensorflow: tuple[int, ...], *, tf_keras: bool) -> Stack | None:
        """The stack that stands for a minor release."""
        own = (s for s in self.columns if (s.axis == "tf-keras") == tf_keras)
        return next((s for s in own if s.release_of("tensorflow") == tensorflow), None)

    def cell(self, package: Package, stack: Stack) -> Cell | None:
        """None if it has not been measured with today's lock and script."""
        cell = self._row(package).get(stack.id)
        return cell if cell and cell.inputs == self.inputs(package, stack) else None

    def row(self, package: Package) -> Mapping[Stack, Cell]:
        return {stack: cell for stack in self.columns if (cell := self.cell(package, stack))}

    def write(self, package: Package, stack: Stack, cell: Cell) -> None:
        row = self._row(package)
        row[stack.id] = cell
        write_json(self._file(package), {s.id: row[s.id] for s in self.columns if s.id in row})

    def _row(self, package: Package) -> dict[str, Cell]:
        if package.name not in self._rows:
            file = self._file(package)
            self._rows[package.name] = read_json(file, dict[str, Cell]) if file.exists() else {}
        return self._rows[package.name]

    def _file(self, package: Package) -> Path:
        return self.folder / f"{package.name}.json"
