"""`matrix/sweep.toml`: the differences that are understood, each with its entry or its reason."""

from collections.abc import Collection
from pathlib import Path
from typing import Annotated

import msgspec

from tfrepro.documents import read_toml
from tfrepro.errors import BadInput
from tfrepro.stacks.releases import minor
from tfrepro.stacks.stack import Stack
from tfrepro.sweep.case import Way
from tfrepro.sweep.differences import Difference
from tfrepro.sweep.subjects import matches
from tfrepro.workspace import Workspace

Release = Annotated[str, msgspec.Meta(pattern=r"^(tensorflow|keras) \d+\.\d+$")]


class Explanation(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    subjects: list[str]
    varied: list[str] = []
    """Patterns, of which one must match one of the case's labels. `a & b` needs both."""
    what: list[str] = []
    at: list[Release] = []
    """For a difference between stacks: the releases that bring it, or take it back."""
    ways: list[Way] = []
    """For a difference within a stack."""
    since: Release | None = None
    until: Release | None = None
    """The first release on which the ways agree again."""
    entry: str = ""
    reason: str = ""

    def covers(self, found: Difference) -> bool:
        case, old, new = found.case, found.old, found.new
        if case.way == "eager":
            there = any(_reached(old, each) != _reached(new, each) for each in self.at)
        else:
            begun = not self.since or _reached(new, self.since)
            there = (
                case.way in self.ways and begun and not (self.until and _reached(new, self.until))
            )
        return (
            there
            and (not self.what or found.what in self.what)
            and matches(case.subject, [f"{{,*.}}{each}" for each in self.subjects])
            and (not self.varied or any(_all_match(each, case.labels) for each in self.varied))
        )


class _File(msgspec.Struct, forbid_unknown_fields=True):
    difference: list[Explanation] = []


def explanations_of(workspace: Workspace) -> list[Explanation]:
    return read_explanations(workspace.root / "matrix" / "sweep.toml", workspace.slugs)


def read_explanations(path: Path, slugs: Collection[str]) -> list[Explanation]:
    explanations = read_toml(path, _File).difference if path.exists() else []
    for number, each in enumerate(explanations, 1):
        where = f"{path}: difference {number}"
        if bool(each.entry) == bool(each.reason):
            raise BadInput(f"{where} needs either an `entry` or a `reason`")
        if bool(each.at) == bool(each.ways):
            raise BadInput(f"{where} needs either `at` or `ways`")
        if each.entry and each.entry not in slugs:
            raise BadInput(f"{where}: there is no issue {each.entry!r}")
    return explanations


def _reached(stack: Stack, release: str) -> bool:
    package, version = release.split()
    return stack.release_of(package) >= minor(version)


def _all_match(patterns: str, labels: list[str]) -> bool:
    return all(any(matches(each, [one]) for each in labels) for one in patterns.split(" & "))
