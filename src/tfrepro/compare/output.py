"""A comparison's answer, in words and as JSON."""

from collections.abc import Iterator
from pathlib import Path

from tfrepro.compare.comparing import Answer
from tfrepro.compare.differences import Difference, where
from tfrepro.prose import counted, plain, printable, wrapped
from tfrepro.rules.scan import shown
from tfrepro.trials.table import known_in
from tfrepro.workspace import Workspace

_ALSO_SHOWN = 3


def as_text(answer: Answer, workspace: Workspace) -> str:
    extent = counted(answer.steps, "step")
    extent += f" of {counted(answer.layers, 'layer')}" if answer.layers else ""
    lines = [
        {
            "same": f"SAME: {answer.gaps.compared:,} arrays agree over {extent}.",
            "different": f"DIFFERENT: {counted(len(answer.differences), 'cause')} in {extent}.",
            "unknown": f"UNKNOWN: no difference in {extent}, but not all could be compared.",
        }[answer.verdict]
        if answer.steps
        else "UNKNOWN: no step could be compared."
    ]
    for difference in answer.differences:
        lines += ["", *difference_lines(difference, workspace)]
    if answer.unchecked:
        lines += ["", "Not compared:"]
        lines += [line for each in answer.unchecked for line in wrapped(each, "  ", 4)]
        lines += [f"  known: tfrepro show {slug}" for slug in known_in(answer.trial, workspace)]
    notes = list(answer.notes)
    if answer.stopped_at:
        notes.append(f"Stopped at {where(answer.stopped_at)}; nothing after that was run.")
    lines += ["", *(line for note in notes for line in wrapped(note, "", 2))]
    lines += [f"Log: {log}" for log in answer.logs]
    return "\n".join(map(printable, lines))


def subject(difference: Difference) -> str:
    about = ", ".join(filter(None, [difference.cls, where(difference.place)]))
    return f"{difference.name} ({about})" if about else difference.name


def difference_lines(difference: Difference, workspace: Workspace) -> Iterator[str]:
    what = "its input" if difference.identity.startswith("input") else f"its {difference.what}"
    what = "it" if difference.source in ("data", "metric") or difference.name == "loss" else what
    yield f"{subject(difference)}: {what} differs by {100 * difference.size:.3g}%"
    yield from wrapped(f"step {difference.step}: {difference.detail}", "    ", 6)
    for key, (old, new) in difference.settings.items():
        yield f"    {key} is {new}, not {old}"
    if also := difference.also:
        more = f" and {len(also) - _ALSO_SHOWN} more" if len(also) > _ALSO_SHOWN else ""
        yield f"    likewise: {', '.join(also[:_ALSO_SHOWN])}{more}"
    for slug, place in difference.known:
        yield from wrapped(f"known: {plain(workspace.issue(slug).title)}", "    ", 6)
        yield f"      at {where(place)}; tfrepro show {slug}"


def as_document(answer: Answer, workspace: Workspace) -> dict[str, object]:
    return {
        "verdict": answer.verdict,
        "differences": [difference_document(each) for each in answer.differences],
        "not_compared": answer.unchecked,
        "known": known_in(answer.trial, workspace),
        "notes": answer.notes,
        "steps": answer.steps,
        "layers": answer.layers,
        "arrays": answer.gaps.compared,
        "logs": answer.logs,
    }


def difference_document(difference: Difference) -> dict[str, object]:
    place = difference.place
    return {
        "name": difference.name,
        "what": difference.what,
        "size": difference.size,
        "class": difference.cls or None,
        "path": shown(Path(place.file)) if place else None,
        "line": place.first if place else None,
        "step": difference.step,
        "detail": difference.detail,
        "settings": {k: {"from": old, "to": new} for k, (old, new) in difference.settings.items()},
        "also": difference.also,
        "known": [
            {"slug": slug, "path": shown(Path(at.file)), "line": at.first}
            for slug, at in difference.known
        ],
    }
