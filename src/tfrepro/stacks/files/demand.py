"""What one line of a file asks for, whatever the file's format."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from packaging.markers import InvalidMarker, Marker, UndefinedComparison, UndefinedEnvironmentName
from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.utils import canonicalize_name
from packaging.version import Version

from tfrepro.errors import BadInput
from tfrepro.secrets import masked
from tfrepro.stacks.reading import FileLine, Index
from tfrepro.stacks.releases import minor_name

_LINE_CHARACTERS = 160
_PLATFORMS = {
    "linux": ("Linux", "posix", "x86_64"),
    "win32": ("Windows", "nt", "AMD64"),
    "darwin": ("Darwin", "posix", "arm64"),
}
PLATFORMS = tuple(_PLATFORMS)
"""Linux first, since that is where the record was measured."""


@dataclass(frozen=True)
class Source:
    """A file's text."""

    path: Path
    text: str

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    def line(self, number: int) -> FileLine:
        text = " ".join(masked(self.lines[number - 1]).split()).removesuffix(" \\")
        return FileLine(str(self.path), number, text.partition(" --hash")[0][:_LINE_CHARACTERS])

    def mention(self, text: str) -> FileLine:
        """The first line that holds a text."""
        return self.line(self.text.count("\n", 0, max(self.text.find(text), 0)) + 1)

    def find(self, name: str, value: str) -> FileLine:
        """Where a key or a string stands, which TOML and JSON parsers do not tell.

        That is the closest pair of lines with the package's name and then the value.
        """
        named = re.compile(rf"(?<![\w.-]){re.escape(name)}(?![\w.-])")
        valued = re.compile(rf"""["']{re.escape(value)}["']""")
        pairs, start = [], 0
        for number, text in enumerate(self.lines, 1):
            if text.lstrip().startswith(("#", "{ name")):
                continue  # a comment, or a lock's mention of a dependency
            if name in text and named.search(text):
                start = number
            if start and value in text and valued.search(text):
                pairs.append((number - start, start, number))
        if not pairs:
            return FileLine(str(self.path), 0, masked(f"{name} {value}"))
        _, first, last = min(pairs)
        line = self.line(first)
        return line._replace(text=f"{line.text} {self.line(last).text}") if last > first else line


@dataclass(frozen=True)
class Demand:
    """Nothing is parsed or looked for until asked: most of a file's lines never matter."""

    name: str
    versions: str
    """As pip spells a range. Alternatives, which conda and Poetry allow, are joined by `|`."""
    origin: FileLine | tuple[Source, str]
    """The line, or else the file and the value to look for in it."""
    marker: str = ""
    extras: str = ""
    optional: bool = False
    """Whether it is in an extra or a group, which count only if nothing else names the package."""
    on_index: bool = True
    """False for a folder, a repository, an archive or conda's package. On the index, that name
    may be somebody else's."""
    by_conda: bool = False
    constraint: bool = False
    """Whether it is in a `-c` file, and so limits a package without installing it."""

    @property
    def is_own(self) -> bool:
        """Whether it may be private. What conda has built is public."""
        return not (self.on_index or self.by_conda)

    @cached_property
    def package(self) -> str:
        return canonicalize_name(self.name)

    @cached_property
    def line(self) -> FileLine:
        if isinstance(self.origin, FileLine):
            return self.origin
        source, value = self.origin
        return source.find(self.name, value)

    @cached_property
    def alternatives(self) -> list[SpecifierSet]:
        try:
            return [SpecifierSet(each) for each in self.versions.split("|")]
        except InvalidSpecifier:
            unset = ", and that variable is not set" if "${" in self.versions else ""
            problem = f"that is not a version or a range of versions{unset}"
            raise BadInput(f"{self.line}: {problem}") from None

    @cached_property
    def exact(self) -> str | None:
        """The version that is pinned, without a vendor's suffix such as `+nv24.3`."""
        pin = re.fullmatch(r"\s*===?\s*v?(\d[\w.!]*)(\+[\w.]+)?\s*", self.versions)
        return pin[1] if pin else None

    def allows(self, version: Version) -> bool:
        ranges = self.alternatives
        if self.exact:
            return version == Version(self.exact)
        return any(each.contains(version, prereleases=True) for each in ranges)

    def applies(self, platform: str, python: str) -> bool:
        """The answer never depends on the machine that asks."""
        if not self.marker:
            return True
        system, os_name, machine = _PLATFORMS[platform]
        environment = {
            "sys_platform": platform,
            "platform_system": system,
            "os_name": os_name,
            "platform_machine": machine,
            "platform_release": "0",
            "platform_version": "0",
            "implementation_name": "cpython",
            "implementation_version": python,
            "platform_python_implementation": "CPython",
            "python_version": minor_name(python),
            "python_full_version": python,
        }
        try:
            return self._marker.evaluate(environment)
        except (UndefinedEnvironmentName, KeyError):
            return True  # it asks for a lock's extras or groups, and any of them may be chosen
        except (InvalidMarker, UndefinedComparison):
            raise BadInput(f"{self.line}: cannot read the marker {self.marker!r}") from None

    @cached_property
    def _marker(self) -> Marker:
        return Marker(self.marker)


class Include(NamedTuple):
    path: str
    constraint: bool = False


Found = Demand | Include | Index
"""What a reader yields."""
