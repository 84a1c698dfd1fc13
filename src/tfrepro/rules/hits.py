"""What a scan finds."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from tfrepro.analysis.comments import Comment
from tfrepro.analysis.conditions import Truth
from tfrepro.analysis.source import Place
from tfrepro.analysis.uses import Span
from tfrepro.census.breaks import Break, Touch
from tfrepro.rules.legacy_keras import Loading
from tfrepro.rules.rewrites.edits import Edit
from tfrepro.rules.touches import Coverage


class Hit(NamedTuple):
    slug: str
    file: Path
    place: Place
    span: Span
    code: str
    routes: frozenset[str]
    symptom: str
    accepted: str
    """The reason that a comment gives."""
    on_source: Truth
    on_target: Truth
    """Whether the versions let this code run there."""
    catches: frozenset[str]
    """The errors that the code copes with here."""
    only_as_fallback: bool
    about: frozenset[str]
    """The names that it is about, and the arguments."""
    touch: Touch | None = None
    """For the census to judge, in place of the record."""
    broken: Break | None = None
    edit: Edit | None = None


@dataclass
class FileScan:
    hits: list[Hit] = field(default_factory=list)
    unread: list[tuple[str, str]] = field(default_factory=list)
    """The file, or each of its cells, that could not be checked in full, and why."""
    comments: list[tuple[Place, Comment]] = field(default_factory=list)
    loading: Loading | None = None
    coverage: Coverage = field(default_factory=Coverage)
    libraries: frozenset[str] = frozenset()
    """The dotted names that it imports from outside the project."""
    digest: str = ""
    """Of the code that was read, where there is an edit for it."""


@dataclass
class Scan:
    files: dict[Path, FileScan] = field(default_factory=dict)
    unfollowed: set[tuple[str, str]] = field(default_factory=set)
    """The files that others lead to and that could not be read in full, and why."""
    traits: set[Hashable] = field(default_factory=set)
    """What casts doubt on an edit: the triggers that some file meets, `("defines", METHOD)`, and
    `("lends", MODULE, NAME)` for a name that one of the project's modules takes from another."""

    @classmethod
    def of(cls, parts: Sequence["Scan"]) -> "Scan":
        """A later part's word on a file replaces an earlier one's."""
        return cls(
            {file: each for part in parts for file, each in part.files.items()},
            {problem for part in parts for problem in part.unfollowed},
            {trait for part in parts for trait in part.traits},
        )

    @property
    def hits(self) -> list[Hit]:
        return [hit for each in self.files.values() for hit in each.hits]

    @property
    def libraries(self) -> set[str]:
        return {name for each in self.files.values() for name in each.libraries}

    @property
    def unread(self) -> list[tuple[str, str]]:
        return sorted(self.unfollowed.union(*(each.unread for each in self.files.values())))

    @property
    def loadings(self) -> dict[Path, Loading]:
        return {file: each.loading for file, each in self.files.items() if each.loading}

    def importers(self, files: set[Path]) -> set[Path]:
        """Some files, with those that take names from them, however indirectly."""
        users: dict[object, list[Path]] = {}
        for file, loading in self.loadings.items():
            for step in loading.steps:
                users.setdefault(step, []).append(file)
        found, waiting = set(files), list(files)
        while waiting:
            new = set(users.get(waiting.pop(), ())) - found
            found |= new
            waiting += new
        return found
