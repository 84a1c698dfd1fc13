"""What a sweep found, for a terminal and as JSON."""

from collections.abc import Iterator, Sequence

from tfrepro.prose import counted, shortened
from tfrepro.sweep.case import WAYS
from tfrepro.sweep.explained import Explanation
from tfrepro.sweep.search import Finding, Result

_NAMED = 6


def summary(result: Result, explanations: Sequence[Explanation]) -> Iterator[str]:
    for each in result.coverage:
        covered = len(each.subjects) - len(each.missed)
        yield (
            f"{each.stack.id}: {each.ran:,} of {each.cases:,} cases ran, and cover "
            f"{covered} of its {len(each.subjects)} names in the census."
        )
    for finding in result.findings:
        yield from ("", *_finding(finding))
    entries = {explanations[at].entry for at in result.explained} - {""}
    yield (
        f"\nCompared {counted(sum(result.compared.values()), 'case')} on "
        f"{counted(len(result.compared), 'pair')} of stacks. "
        f"Explained already: {counted(result.explained.total(), 'difference')}, "
        f"by {counted(len(entries), 'issue')} and "
        f"{counted(sum(not explanations[at].entry for at in result.explained), 'other reason')}. "
        f"New: {counted(len(result.findings), 'group')}."
    )


def _finding(finding: Finding) -> Iterator[str]:
    found, group = finding.example, finding.group
    yield shortened(str(found.case), 200)
    if found.case.way == "eager":
        yield f"  from {found.old.id} to {found.new.id}"
    else:
        yield f"  {WAYS[found.case.way]}, on {found.new.id}"
    yield f"  {found.name}: {found.gap}"
    if len(group.differences) > 1:
        words = [subject.rpartition(".")[2] for subject in group.subjects]
        named = ", ".join(words[:_NAMED]) + ", ..." * (len(words) > _NAMED)
        yield f"  {len(group.differences)} cases differ so, of {named}"
    if not finding.shrunk:
        yield "  not confirmed: it agrees in a process of its own"


def as_json(result: Result, explanations: Sequence[Explanation]) -> dict[str, object]:
    return {
        "stacks": [
            {
                "id": each.stack.id,
                "cases": each.cases,
                "ran": each.ran,
                "names": len(each.subjects),
                "not_covered": each.missed,
            }
            for each in result.coverage
        ],
        "explained": [
            {"entry": rule.entry or None, "reason": rule.reason or None, "differences": count}
            for at, rule in enumerate(explanations)
            if (count := result.explained[at])
        ],
        "findings": [
            {
                "case": str(each.example.case),
                "from": each.example.old.id,
                "to": each.example.new.id,
                "way": each.example.case.way,
                "what": each.example.what,
                "size": each.example.gap.size,
                "confirmed": bool(each.shrunk),
                "subjects": each.group.subjects,
                "cases": len(each.group.differences),
            }
            for each in result.findings
        ],
    }
