"""The differences that the sweep found and that are understood, as its page groups them."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from packaging.version import Version

from tfrepro.report.digest import Digest
from tfrepro.stacks.stack import PARTS
from tfrepro.sweep.case import WAYS
from tfrepro.sweep.explained import Explanation


class Swept(NamedTuple):
    """What one issue, or one reason, explains."""

    entry: str
    reason: str
    subjects: list[str]
    what: list[str]
    releases: str
    """For a difference within a release, those that have it. Empty if that is not narrowed."""


def by_release(explanations: Sequence[Explanation]) -> dict[str, list[Swept]]:
    """Keras before TensorFlow, and the newest first."""
    named = {tuple(release.split()) for each in explanations for release in each.at}
    newest_first = sorted(
        named, key=lambda pair: (pair[0] == "keras", Version(pair[1])), reverse=True
    )
    return {
        _titled(release): _joined(each for each in explanations if release in each.at)
        for release in map(" ".join, newest_first)
    }


def judged(digest: Digest) -> dict[tuple[str, str], str]:
    """By release and slug: what the record says of the step to that release, if anything moves."""
    return {
        (f"{ruler.line.title} {new.label}", finding.issue.slug): change
        for ruler in digest.rulers
        if ruler.line.axis in ("tensorflow", "keras")
        for old, new in pairwise(ruler.columns)
        for change, findings in digest.measured_changes(old.stack, new.stack).items()
        if change in ("starts", "changes", "fixed")
        for finding in findings
    }


def by_way(explanations: Sequence[Explanation]) -> dict[str, list[Swept]]:
    found = {
        words: _joined(each for each in explanations if way in each.ways)
        for way, words in WAYS.items()
    }
    return {words: each for words, each in found.items() if each}


def _joined(explanations: Iterable[Explanation]) -> list[Swept]:
    """Those with an issue come first."""
    found: dict[tuple[str, str, str], Swept] = {}
    for each in sorted(explanations, key=lambda each: not each.entry):
        ends = (("from", each.since), ("before", each.until))
        releases = ", ".join(f"{word} {_titled(release)}" for word, release in ends if release)
        empty = Swept(each.entry, each.reason, [], [], releases)
        swept = found.setdefault((each.entry, each.reason, releases), empty)
        swept.subjects.extend([name for name in each.subjects if name not in swept.subjects])
        swept.what.extend([name for name in each.what if name not in swept.what])
    return list(found.values())


def _titled(release: str) -> str:
    package, version = release.split()
    return f"{PARTS[package]} {version}"
