"""What the stored index data says when pip finds no matching distribution."""

import re
from collections.abc import Iterable
from pathlib import Path

from packaging.version import Version

from tfrepro.census.wheels import Platforms, read_wheels
from tfrepro.explain.finding import Finding

_REFUSAL = re.compile(
    r"(?:No matching distribution found for"
    r"|Could not find a version that satisfies the requirement)"
    r"\s+([\w.-]{1,80})(?:\[[\w,-]{0,80}\])?((?:,?[<>=!~]{1,3}[\w.*+]{1,30}){0,9})"
)


def answer(passage: str, folder: Path) -> Finding | None:
    refusals = list(_REFUSAL.finditer(passage))
    if not refusals:
        return None
    from packaging.specifiers import InvalidSpecifier, SpecifierSet  # slow to import

    refusal, wheels = refusals[-1], read_wheels(folder)
    project, wanted = re.sub(r"[-_.]+", "-", refusal[1]).lower().strip("-"), refusal[2].rstrip(".")
    releases = wheels.projects.get(project)
    try:
        matching = list(SpecifierSet(wanted).filter(releases or ()))
    except InvalidSpecifier:
        return None
    if not releases:
        return None
    slug, quote = f"wheels-{project}", " ".join(refusal[0].split())
    if not matching:
        cause = f"On {wheels.as_of} the index had wheels for no final release that matches."
        fix = f"Ask for one that has wheels, such as {', '.join(_nearest(releases, wanted))}."
        return Finding(slug, f"{project}{wanted} has no wheels", cause, fix=fix, quote=quote)
    details = [f"{project} {matching[-1]}", *_table([releases[matching[-1]]])]
    if len(matching) > 1:
        details.append(f"Any release from {matching[0]} to {matching[-1]}")
        details += _table(releases[version] for version in matching)
    return Finding(
        slug,
        f"{project}{wanted} has wheels only for some Pythons and platforms",
        f"pip found no wheel for your Python and platform. On {wheels.as_of} the index had these:",
        fix="Use a 64-bit Python from this list, with a recent pip, or ask for another release. "
        "If yours is listed, check that pip can reach the index.",
        details=tuple(details),
        quote=quote,
    )


def _table(releases: Iterable[Platforms]) -> list[str]:
    pythons: dict[str, set[str]] = {}
    for platforms in releases:
        for platform, text in platforms.items():
            pythons.setdefault(platform, set()).update(text.split())
    return [
        f"  {platform}: Python {', '.join(sorted(each, key=Version))}"
        for platform, each in sorted(pythons.items())
    ]


def _nearest(releases: Iterable[str], wanted: str) -> list[str]:
    """The releases on either side of the first version that is named."""
    named = re.search(r"\d+(\.\d+)*", wanted)
    asked = Version(named[0] if named else "0")
    before = [each for each in releases if Version(each) <= asked]
    return before[-1:] + [each for each in releases if Version(each) > asked][:1]
