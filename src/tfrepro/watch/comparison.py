"""What a new stack does differently from the one that it follows."""

from tfrepro.errors import Exit
from tfrepro.matrix import summary
from tfrepro.matrix.complaints import could_not_run
from tfrepro.matrix.session import Session
from tfrepro.stacks.stack import Stack
from tfrepro.workspace import Workspace


def compare(session: Session, baseline: Stack) -> Exit:
    recorded = session.workspace.cells(baseline)
    changes = [
        f"{slug}: {recorded[slug].label} on {baseline.id}, now {cell.label}"
        for (_, slug), cell in sorted(session.cells.items())
        if cell.measured and slug in recorded and recorded[slug].label != cell.label
    ]
    lines = [*(changes or [f"no verdict differs from {baseline.id}"]), *summary.problems(session)]
    print(*(f"  {line}" for line in [*lines, summary.tally(session)]), sep="\n")
    if changes:
        return Exit.FINDINGS
    return Exit.COULD_NOT_TEST if any(map(could_not_run, session.cells.values())) else Exit.OK


def newest_release(workspace: Workspace) -> Stack:
    return next(stack for stack in reversed(workspace.stacks) if stack.axis == "tensorflow")
