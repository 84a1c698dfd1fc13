"""Every answer that the upgrade view can give about an issue. The gate's own judge gives them."""

from typing import NamedTuple

from tfrepro.catalogue.issue import Issue
from tfrepro.catalogue.symptom import Symptom
from tfrepro.prose import html_prose
from tfrepro.report.digest import KINDS, Digest, pinned
from tfrepro.rules.changes import BREAKS, TITLES, Standing
from tfrepro.rules.judge import Move
from tfrepro.stacks.stack import Stack


class Section(NamedTuple):
    title: str
    note: str = ""
    is_open: bool = True


SECTIONS = {
    "silent": Section("Silent changes", "The program runs on, and computes something else."),
    "errors": Section("Errors"),
    "removed": Section(
        "Removed names",
        "Public names that the source has and the target lacks. What lies inside one is not "
        "listed again. The gate also checks methods, keywords and defaults.",
    ),
    "unknown": Section(
        "Unknown",
        "One side has not run with today's scripts, failed in a way that is not described, or the "
        "repro took its other Keras. This is no pass.",
    ),
    "inexpressible": Section(
        TITLES["inexpressible"].capitalize(),
        "The repro cannot be written for the target, so this is neither a fix nor a pass.",
        is_open=False,
    ),
    "conditional": Section(
        TITLES["conditional"].capitalize(),
        "The target, as locked, lacks the version that does the harm, or has it only for code that "
        "imports keras beside tf-keras.",
    ),
    "persists": Section(TITLES["persists"].capitalize(), is_open=False),
    "fixed": Section("Fixed"),
}
"""Gravest first. Beside two targets, an issue stands under the graver of its two answers."""


class _Answer(NamedTuple):
    section: str
    """Empty if the move does nothing to it."""
    label: str
    kind: str = ""
    lines: tuple[tuple[str, str], ...] = ()
    """Each with its label, and as HTML."""
    leads: bool = False
    """Whether it comes first in its section, as it does in the gate."""


def upgrade_data(digest: Digest) -> dict[str, object]:
    issues = [_issue(digest, issue) for issue in digest.workspace.issues]
    return {"kinds": KINDS, "issues": issues}


def _issue(digest: Digest, issue: Issue) -> dict[str, object]:
    """Stacks on which an issue fares alike share a row and a column of its table of answers."""
    standings = [digest.in_a_move(issue, stack) for stack in digest.stacks]
    alike: dict[Standing, list[Stack]] = {}
    for stack, standing in zip(digest.stacks, standings, strict=True):
        alike.setdefault(standing, []).append(stack)
    answers: dict[_Answer, int] = {}

    def answer(before: Stack, after: Stack) -> int:
        return answers.setdefault(_answer(digest, issue, before, after), len(answers))

    return {
        "slug": issue.slug,
        "title": html_prose(issue.title),
        "fix": html_prose(issue.fix),
        "range": digest.ranges[issue.slug],
        "pinned": pinned(issue),
        "on": list(map(list(alike).index, standings)),
        "moved": [[answer(old[0], new[-1]) for new in alike.values()] for old in alike.values()],
        "unmoved": [answer(each[0], each[0]) for each in alike.values()],
        "answers": [each._asdict() for each in answers],
    }


def _answer(digest: Digest, issue: Issue, before: Stack, after: Stack) -> _Answer:
    if not digest.sides:
        return _Answer("unknown", TITLES["unknown"])
    move = Move(digest.workspace, digest.sides[before.id], digest.sides[after.id])
    change = move.change(issue)
    if change == "none":
        return _Answer("", TITLES[change])
    was, now = (issue.symptom(digest.in_a_move(issue, each).symptom) for each in (before, after))
    symptom: Symptom | None = now or was
    lines = [("", symptom.summary)] if symptom else []
    section: str = change
    leads = bool(symptom and symptom.kind == "wrong-result")
    if change in BREAKS and (effect := move.effect(issue)):
        section, leads = "silent" if effect.kind == "wrong-result" else "errors", effect.was_silent
        if effect.was_silent:
            lines.append(("Silent until now", effect.note))
        elif change == "changes" and was:
            lines.append(("Before", was.summary))
    if change == "inexpressible":
        lines.append(("Why", issue.applies.reason if issue.applies else ""))
    shown = tuple((label, str(html_prose(text))) for label, text in lines)
    return _Answer(section, TITLES[change], symptom.kind if symptom else "", shown, leads)
