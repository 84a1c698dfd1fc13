"""The end of a run: the grid, what went wrong, and what differs from the record."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from tfrepro.matrix.complaints import change, complaint, could_not_run
from tfrepro.matrix.session import Session
from tfrepro.prose import counted
from tfrepro.record.cell import FAULTS
from tfrepro.record.marks import LEGEND, mark
from tfrepro.stacks.lines import lines

_MAX_WIDE_COLUMNS = 10
_MAX_NAMED_STACKS = 6


def grid(session: Session) -> str:
    width = max((len(issue.slug) for issue in session.issues), default=0) + 2
    wide = len(session.stacks) <= _MAX_WIDE_COLUMNS
    columns = _wide_columns(session) if wide else _narrow_columns(session)
    sizes = [max(map(len, heading), default=1) + 2 * wide for _, heading in columns]

    def row(name: str, texts: Sequence[str]) -> str:
        padded = (text.center(size) for text, size in zip(texts, sizes, strict=True))
        return (name.ljust(width) + "".join(padded)).rstrip()

    rows = [row("", texts) for texts in zip_longest(*(h for _, h in columns), fillvalue="")]
    for issue in session.issues:
        marks = [id and mark(issue, session.cells.get((id, issue.slug))) for id, _ in columns]
        rows.append(row(issue.slug, marks))
    order = [] if wide else ["Groups: " + "; ".join(line.title for line in lines(session.stacks))]
    return "\n".join([*rows, "", LEGEND, *order])


def problems(session: Session) -> Iterator[str]:
    """Each fault once, with the other stacks on which it reads the same."""
    alike: dict[tuple[str, ...], list[str]] = defaultdict(list)
    texts: dict[tuple[str, ...], str] = {}
    not_run: Counter[str] = Counter()
    for issue in session.issues:
        for stack in session.stacks:
            cell = session.cells.get((stack.id, issue.slug))
            if cell and could_not_run(cell):
                not_run[cell.reason] += 1
            elif cell and cell.verdict in FAULTS:
                key = (issue.slug, *map(str, cell.outcomes.values()))
                alike[key].append(stack.id)
                texts.setdefault(key, complaint(issue, stack, cell, None) or "")
    for key, stack_ids in alike.items():
        yield f"{key[0]} on {_some(stack_ids)}: {texts[key]}"
    for reason, count in not_run.items():
        yield f"{counted(count, 'cell')} not run: {reason}"


def differences(session: Session) -> Iterator[str]:
    workspace = session.workspace
    alike: dict[tuple[str, str], list[str]] = defaultdict(list)
    for (stack_id, slug), cell in session.differences().items():
        recorded = workspace.expected_cell(workspace.issue(slug), workspace.stacks_by_id[stack_id])
        alike[slug, change(cell, recorded) if recorded else "new"].append(stack_id)
    for (slug, what), stack_ids in sorted(alike.items()):
        yield f"{slug}: {what} on {_some(stack_ids)}"


def tally(session: Session) -> str:
    counts = Counter(cell.verdict for cell in session.cells.values())
    return ", ".join(f"{count} {verdict}" for verdict, count in counts.most_common())


def _wide_columns(session: Session) -> list[tuple[str, list[str]]]:
    def heading(stack_id: str) -> list[str]:
        tensorflow, *middle = stack_id.split("-")
        python = next(part for part in reversed(middle) if part.startswith("py"))
        return [tensorflow, python, *(part for part in middle if part != python)]

    return [(stack.id, heading(stack.id)) for stack in session.stacks]


def _narrow_columns(session: Session) -> list[tuple[str, list[str]]]:
    """One character wide, under versions written downwards, with a gap between groups."""
    columns: list[tuple[str, list[str]]] = []
    for line in lines(session.stacks):
        for stack in line.stacks:
            label = stack.request.tensorflow if line.axis == "extra" else line.label(stack)
            columns.append((stack.id, list(label.split()[0])))
        columns.append(("", []))
    return columns + [(s.id, list(s.request.tensorflow)) for s in session.stacks if not s.axis]


def _some(stack_ids: Sequence[str]) -> str:
    more = len(stack_ids) - _MAX_NAMED_STACKS
    return ", ".join(stack_ids[:_MAX_NAMED_STACKS]) + (f" and {more} more" if more > 0 else "")
