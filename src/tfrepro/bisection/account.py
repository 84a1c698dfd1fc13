"""A bisection's finding, in words and as JSON."""

import shlex
from collections.abc import Iterator, Sequence

from tfrepro.bisection.hunt import Finding
from tfrepro.bisection.oracle import Oracle, Step
from tfrepro.bisection.search import Boundary
from tfrepro.compare.output import difference_document, difference_lines
from tfrepro.prose import printable
from tfrepro.running.outcome import as_json
from tfrepro.stacks.stack import PARTS
from tfrepro.trials.table import known_in
from tfrepro.trials.wording import summary


def as_text(finding: Finding, oracle: Oracle) -> str:
    lines = list(_blame(finding, oracle.steps))
    if finding.problem:
        lines.append(finding.problem)
    if finding.difference:
        lines += ["", *map(printable, difference_lines(finding.difference, oracle.workspace))]
        others = (shlex.quote(printable(name)) for name in finding.others)
        lines += [f"Also different: follow it with --compare {name}" for name in others]
    elif failure := finding.failure:
        lines += ["", f"Failure: {summary(failure.trial)}", f"Log: {failure.trial.log}"]
        lines += [f"Known: tfrepro show {s}" for s in known_in(failure.trial, oracle.workspace)]
    return "\n".join([*lines, f"Steps: {len(oracle.steps)}; new runs: {oracle.runs}"])


def as_document(finding: Finding, oracle: Oracle) -> dict[str, object]:
    failure = finding.failure
    return {
        "package": finding.package,
        **_boundary(finding.versions or Boundary[str | None](None, None)),
        "inseparable": list(finding.inseparable),
        "tensorflow": _boundary(finding.releases) if finding.releases else None,
        "problem": finding.problem or None,
        "known": known_in(failure.trial, oracle.workspace) if failure else [],
        "difference": finding.difference and difference_document(finding.difference),
        "runs": oracle.runs,
        "steps": [
            {
                "what": step.what,
                "answer": step.answer,
                "outcome": as_json(step.trial.outcome),
                "log": step.trial.log or None,
            }
            for step in oracle.steps
        ],
    }


def _boundary(boundary: Boundary[str] | Boundary[str | None]) -> dict[str, object]:
    return {"last_good": boundary.good, "first_bad": boundary.bad, "untested": boundary.between}


def _blame(finding: Finding, steps: Sequence[Step]) -> Iterator[str]:
    if finding.package and (versions := finding.versions):
        title = PARTS.get(finding.package, finding.package)
        good, bad = (version or "not installed" for version in (versions.good, versions.bad))
        yield f"{title} is to blame: last good {good}, first bad {bad}."
        if finding.inseparable:
            moves = (
                f"{n} ({a or 'none'} to {b or 'none'})" for n, (a, b) in finding.inseparable.items()
            )
            yield f"It could not be moved without {', '.join(moves)}, so the cause may lie there."
        yield from _gap(title, versions.between, steps)
    if finding.package != "tensorflow" and (releases := finding.releases):
        yield f"Among TensorFlow's releases, {releases.good} is good and {releases.bad} is bad."
        yield from _gap("TensorFlow", releases.between, steps)


def _gap(title: str, between: Sequence[str | None], steps: Sequence[Step]) -> Iterator[str]:
    if not between:
        return
    yield f"That leaves a gap: the change may be in {title} {', '.join(map(str, between))}."
    names = {f"{title} {release}".lower() for release in between}
    skipped = [step for step in steps if step.what.lower() in names]
    yield from (f"  {step.what}: {summary(step.trial)}" for step in skipped)
    if any(step.trial.failures for step in skipped):
        yield "If one of those is your failure in other words, say so with --match."
