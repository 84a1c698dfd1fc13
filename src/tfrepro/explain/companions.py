"""An error that the table of companion packages has recorded."""

import re
from collections.abc import Iterator

from tfrepro.catalogue.symptom import Fit, Symptom
from tfrepro.companions.table import Package, Table, Try
from tfrepro.explain.finding import Finding
from tfrepro.report.companions import Row, where
from tfrepro.stacks.stack import Stack
from tfrepro.symptoms.paste import Failure

_VARYING = re.compile(r"\bReceived\b|\(|<|\[|\d+(?:\.\d+)+")
"""From here on a message has the user's names, paths or versions."""
_LONGEST_OPENING, _SHORTEST_OPENING = 120, 20


def answer(failure: Failure, table: Table) -> Finding | None:
    """Only for an error in whose traceback or message the package appears."""
    said = f"{failure.frames} {failure.message}"
    for package in (each for each in table.packages if each.module in said):
        row = Row(package, table.row(package))
        seen = {
            stack: tried
            for stack, cell in row.cells.items()
            for tried in reversed(cell.tries)
            if _is_alike(failure, tried)
        }
        if seen:
            return _finding(package, row, seen)
    return None


def _is_alike(failure: Failure, tried: Try) -> bool:
    outcome = tried.outcome
    opening = _VARYING.split(outcome.message)[0].strip()[:_LONGEST_OPENING]
    if outcome.status != "raised" or len(opening) < _SHORTEST_OPENING:
        return False
    symptom = Symptom(
        name="", kind="error", summary="", type=outcome.type, pattern=re.escape(opening)
    )
    return any(symptom.fit(failure.type, each, "") is Fit.EXACT for each in failure.readings)


def _finding(package: Package, row: Row, seen: dict[Stack, Try]) -> Finding:
    tried = list(seen.values())[-1]
    what = f"cannot {package.use}" if tried.failed_at == "use" else "cannot be imported"
    return Finding(
        package.slug,
        f"{package.name} {what}",
        f"A release of {package.name} gave this error on TensorFlow {where(list(seen))}.",
        fix=" ".join(_remedies(row, list(seen))),
        show=package.name,
        reason="the table of companion packages has recorded this error",
    )


def _remedies(row: Row, failing: list[Stack]) -> Iterator[str]:
    """What works on the same TensorFlow releases, with either Keras, or else on the newest."""
    releases = {stack.release_of("tensorflow") for stack in failing}
    working = {stack: cell.works for stack, cell in row.cells.items() if cell.works}
    near = [s for s in working if s in failing] or [
        s for s in working if s.release_of("tensorflow") in releases
    ]
    groups: dict[str, list[Stack]] = {}
    for stack in near or sorted(working, key=lambda s: s.release_of("tensorflow"))[-1:]:
        needs = "".join(f" with {each}" for each in working[stack].needs_in_words)
        groups.setdefault(working[stack].version + needs, []).append(stack)
    for release, stacks in groups.items():
        yield f"{release} works on {where(stacks)}."
    if any(stack.flavour == "tf-keras" for stacks in groups.values() for stack in stacks):
        yield "To use tf-keras, install it and set TF_USE_LEGACY_KERAS=1."
