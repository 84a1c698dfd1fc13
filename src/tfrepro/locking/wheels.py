"""Which of the index's files a Python, given as `3.11`, can install for a requirement."""

from datetime import date, timedelta
from functools import cache

from packaging import tags
from packaging.requirements import Requirement
from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.utils import canonicalize_name
from packaging.version import Version

from tfrepro.locking import index
from tfrepro.locking.index import File
from tfrepro.stacks.releases import last_patch, minor

_OUTDATED = timedelta(days=365)


def matching(requirement: Requirement) -> list[File]:
    """For any Python. As with pip, a withdrawn release or a pre-release is the last resort."""
    files = index.files(canonicalize_name(requirement.name))
    for pool in ([file for file in files if not file.yanked], files):
        if versions := set(requirement.specifier.filter({file.version for file in pool})):
            return [file for file in pool if file.version in versions]
    return []


def installable(requirement: Requirement, python: str, day: date | None = None) -> list[File]:
    """Wheels and source archives, uploaded by that day."""
    return [
        file
        for file in matching(requirement)
        if not (day and file.uploaded and file.uploaded > day)
        if _allows(file.requires_python, python)
        if not file.tags or any((tag.interpreter, tag.abi) in _tags(python) for tag in file.tags)
    ]


def has_wheel(requirement: Requirement, python: str, day: date | None = None) -> bool:
    return any(file.tags for file in installable(requirement, python, day))


def has_fitting_wheel(requirement: Requirement, python: str, day: date | None) -> bool:
    """Not if a package of plain Python gave up wheels long before: its source installs as well."""
    files = installable(requirement, python, day)
    newest = max((file.uploaded for file in files if file.uploaded), default=None)
    return any(
        _is_compiled(file) or not (newest and file.uploaded) or newest - file.uploaded < _OUTDATED
        for file in files
        if file.tags
    )


def needs_compiling(requirement: Requirement, python: str) -> bool:
    """Whether there are compiled wheels, but only for other Pythons."""
    return not has_wheel(requirement, python) and any(map(_is_compiled, matching(requirement)))


def first_day(requirement: Requirement, python: str) -> date | None:
    """When the requirement could first be met, by a wheel if there are compiled ones.

    A mirror may lack the time of a stray file. Only a private package must have them all.
    """
    files = installable(requirement, python)
    dated = [file for file in files if file.uploaded]
    if dated != files and index.private_releases(canonicalize_name(requirement.name)):
        return None
    best = list(filter(_is_compiled, dated)) or dated
    return min((file.uploaded for file in best if file.uploaded), default=None)


def releases(name: str, python: str) -> list[Version]:
    """The final releases that install without a compiler, as far as the index tells."""
    every = Requirement(name)
    compiled = {file.version for file in matching(every) if _is_compiled(file)}
    files = installable(every, python)
    return sorted({file.version for file in files if file.tags or file.version not in compiled})


def _is_compiled(file: File) -> bool:
    return any(tag.platform != "any" for tag in file.tags)


@cache
def _tags(python: str) -> set[tuple[str, str]]:
    version = minor(python)
    short = f"cp{version[0]}{version[1]}"
    abi = short + ("mu" if version < (3, 0) else "m" if version < (3, 8) else "")
    found = (*tags.cpython_tags(version, [abi], ["any"]), *tags.compatible_tags(version, short))
    return {(tag.interpreter, tag.abi) for tag in found}


@cache
def python_range(requires_python: str) -> SpecifierSet | None:
    try:
        return SpecifierSet(requires_python)
    except InvalidSpecifier:
        return None


@cache
def _allows(requires_python: str, python: str) -> bool:
    allowed = python_range(requires_python)
    return allowed is None or last_patch(python) in allowed  # pip ignores what it cannot read
