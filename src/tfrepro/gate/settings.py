"""`[tool.tfrepro]` in the user's pyproject.toml."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated

import msgspec

from tfrepro.analysis.files import Rules, absolute
from tfrepro.census.slugs import PREFIX
from tfrepro.companions.table import SLUG_PREFIX
from tfrepro.documents import read_toml
from tfrepro.errors import BadInput, suggestion


class Acceptance(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    issue: str
    reason: Annotated[str, msgspec.Meta(pattern=r"\S")]
    paths: tuple[str, ...] = ()


class _Table(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    accept: tuple[Acceptance, ...] = ()
    exclude: tuple[str, ...] = ()


class _Tools(msgspec.Struct):
    tfrepro: _Table | None = None


class _Pyproject(msgspec.Struct):
    tool: _Tools = msgspec.field(default_factory=_Tools)


@dataclass(frozen=True)
class Settings:
    folder: Path
    accept: tuple[Acceptance, ...] = ()
    exclude: tuple[str, ...] = ()

    @cached_property
    def excluded(self) -> Rules | None:
        return Rules(self.folder, self.exclude) if self.exclude else None

    def reason(self, slug: str, file: Path | None) -> str:
        """Why an issue is accepted in a file, or everywhere. Empty if it is not."""
        for acceptance, paths in self._scoped:
            if acceptance.issue == slug and (not paths or (file and paths.verdict(str(file)))):
                return acceptance.reason
        return ""

    @cached_property
    def _scoped(self) -> list[tuple[Acceptance, Rules | None]]:
        return [(a, Rules(self.folder, a.paths) if a.paths else None) for a in self.accept]


def read_settings(start: str, slugs: Collection[str]) -> Settings:
    """From the nearest pyproject.toml that has the table, looking up to the repository's top."""
    path = absolute(start)
    for folder in (path, *path.parents):
        file = folder / "pyproject.toml"
        # A project's file is its own affair, however it is written, unless it speaks to us.
        speaks = file.is_file() and b"tfrepro" in file.read_bytes().replace(b"\0", b"")
        if speaks and (table := read_toml(file, _Pyproject).tool.tfrepro):
            for acceptance in table.accept:
                check_slug(acceptance.issue, slugs, str(file))
            return Settings(folder, table.accept, table.exclude)
        if (folder / ".git").exists():
            break
    return Settings(path)


def check_slug(slug: str, slugs: Collection[str], where: str) -> None:
    if slug not in slugs and not slug.startswith((PREFIX, SLUG_PREFIX)):
        raise BadInput(f"{where}: there is no issue {slug!r} to accept{suggestion(slug, slugs)}")
