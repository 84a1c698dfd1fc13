"""The scripts that the record says a run of the matrix needs."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tfrepro.catalogue.issue import Issue
from tfrepro.matrix.measure import script_stack
from tfrepro.running.outcome import Outcome
from tfrepro.stacks.stack import Stack
from tfrepro.workspace import Workspace

WORKSPACE = Workspace()


class Script(NamedTuple):
    issue: Issue
    name: str
    base: Stack
    """The stack of the matrix that it runs on."""
    stack: Stack
    """After its `on` and its `pins`."""
    expected: Outcome


def scripts(stacks: Sequence[Stack], issues: Sequence[Issue]) -> Iterator[Script]:
    """Each `make.py` comes first, and only once."""
    cells = [(issue, s, WORKSPACE.cells(s)[issue.slug]) for s in stacks for issue in issues]
    makers = {i.slug: (i, s) for i, s, cell in cells if cell.measured and "make" in i.scripts}
    for issue, stack in makers.values():
        yield _script(issue, "make", stack, Outcome("passed"))
    for issue, stack, cell in cells:
        for name, outcome in cell.outcomes.items():
            yield _script(issue, name, stack, outcome)


def _script(issue: Issue, name: str, stack: Stack, expected: Outcome) -> Script:
    base = WORKSPACE.stacks_by_id[issue.scripts[name].on or stack.id]
    return Script(issue, name, base, script_stack(WORKSPACE, issue, name, stack), expected)
