"""Which of the catalogue's silent changes a difference is.

The record must say that the move changes the issue, and the code must meet one of its triggers or
clues at the place that differs.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import msgspec

from tfrepro.catalogue.issue import Issue
from tfrepro.catalogue.trigger import Trigger
from tfrepro.compare.differences import Difference, Source
from tfrepro.compare.recording import Lines
from tfrepro.rules.changes import BREAKS
from tfrepro.rules.hits import Hit
from tfrepro.rules.judge import Move
from tfrepro.rules.scan import Search, scan

_AREAS: dict[Source, tuple[str, ...]] = {
    "data": ("data", "numerics"),
    "layer": ("layers", "numerics", "saving"),
    "mask": ("layers",),
    "ops": ("keras-api", "numerics"),
    "loss": ("training", "numerics", "saving"),
    "metric": ("training",),
    "optimizer": ("optimizers",),
    "training": ("training", "keras-api", "layers"),
    "start": ("layers",),
}
"""Two issues may meet one line, as a loss and an optimizer do in `compile`."""


def with_known(differences: Sequence[Difference], move: Move) -> list[Difference]:
    issues = {
        issue.slug: issue
        for issue in move.workspace.issues
        if "wrong-result" in issue.kinds and move.change(issue) in (*BREAKS, "fixed")
    }
    places = (place for each in differences for place in (each.place, *each.related))
    files = [file for file in {Path(place.file) for place in places if place} if file.is_file()]
    triggers = {slug: _triggers(issue) for slug, issue in issues.items()}
    hits = scan(sorted(files), Search(triggers)).hits if issues and files else []
    return [replace(each, known=_known(each, hits, issues)) for each in differences]


def _triggers(issue: Issue) -> list[Trigger]:
    """What else a file `needs` is a guess at whether it matters, and here it was measured."""
    return [msgspec.structs.replace(each, needs=()) for each in (*issue.triggers, *issue.clues)]


def _known(
    difference: Difference, hits: Sequence[Hit], issues: dict[str, Issue]
) -> tuple[tuple[str, Lines], ...]:
    areas = _AREAS["loss" if difference.what == "loss" else difference.source]
    hits = [hit for hit in hits if issues[hit.slug].area in areas]
    hits = [hit for hit in hits if not _is_another_layers(difference, hit)]
    for is_near in (_is_at, _is_about):
        if near := [hit for hit in hits if is_near(difference, hit, issues[hit.slug])]:
            lines = (Lines(str(hit.file), hit.span.line, hit.span.end_line) for hit in near[::-1])
            return tuple(dict(zip((hit.slug for hit in near[::-1]), lines, strict=True)).items())
    return ()


def _is_another_layers(difference: Difference, hit: Hit) -> bool:
    """One line may make several layers."""
    named = {at[1].lower() for name in hit.about if (at := re.search(r"\.layers\.(\w+)", name))}
    is_builtin = difference.cls and not any(difference.related[:1])
    return bool(is_builtin and named - {"layer"} and difference.cls.lower() not in named)


def _is_at(difference: Difference, hit: Hit, issue: Issue) -> bool:
    return difference.source != "data" and any(
        place.file == str(hit.file)
        and place.first <= hit.span.end_line
        and hit.span.line <= place.last
        for place in filter(None, (difference.place, *difference.related))
    )


def _is_about(difference: Difference, hit: Hit, issue: Issue) -> bool:
    """For a cause that lies on another line: where the data is made, or a layer is frozen."""
    if difference.source == "training":
        return "trainable" in hit.code
    names = re.findall(r"\w+", issue.title.replace("'s", ""))
    return difference.source == "data" or (difference.cls or difference.name) in names
