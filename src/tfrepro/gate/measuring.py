"""`--measure`: runs issues on the exact stack, where the record can only approximate."""

import shutil
import sys
from collections.abc import Sequence

import msgspec

from tfrepro.catalogue.issue import Issue
from tfrepro.census.store import Census
from tfrepro.census.updating import update
from tfrepro.environments import host
from tfrepro.locking.remembered import stack_for
from tfrepro.matrix.measure import Measurer
from tfrepro.rules.side import Side, evidence_of
from tfrepro.running.runner import Runner
from tfrepro.stacks.stack import Stack
from tfrepro.storage import cache, fingerprint
from tfrepro.workspace import Workspace


def measure(workspace: Workspace, side: Side, issues: Sequence[Issue]) -> None:
    due = [i for i in issues if not side.exact or side.evidence(i).standing.state == "unknown"]
    due = [issue for issue in due if issue.slug not in side.measured]
    if not due:
        return
    host.require_supported_platform()
    stack = stack_for(side.reading.stack, workspace.stacks)
    with Runner() as runner:
        measurer = Measurer(workspace, runner)
        for number, issue in enumerate(due, 1):
            print(f"[{number}/{len(due)}] {issue.slug} on {stack.id}", file=sys.stderr)
            cell = measurer.cell(_with_own_packages(issue, stack), stack)
            side.measured[issue.slug] = evidence_of(cell, stack)


def take_census(workspace: Workspace, side: Side) -> None:
    """Of a release that the stored census lacks. It is kept in the cache, beside a copy of that."""
    stored = workspace.census
    if not side.lacks_census:
        return
    host.require_supported_platform()
    stack = stack_for(side.reading.stack, workspace.stacks)
    stacks = [stack, *(each for each in workspace.stacks if each.id != stack.id)]
    folder = cache("census") / fingerprint(stack.lock.fingerprint, repr(stored.columns))
    if stack.id not in Census(folder).columns:
        shutil.copytree(stored.folder, folder, dirs_exist_ok=True)
        update(Census(folder), stacks, [stack], lambda line: print(line, file=sys.stderr))
    side.use_census(stacks, Census(folder))


def _with_own_packages(issue: Issue, stack: Stack) -> Issue:
    """The question is whether this stack fails, so a repro may not swap packages for its own."""
    repro = issue.scripts["repro"]
    if not any(pin.name in stack.lock.pins for pin in repro.pins_for(stack.lock.python_minor)):
        return issue
    scripts = issue.scripts | {"repro": msgspec.structs.replace(repro, pins=())}
    return msgspec.structs.replace(issue, scripts=scripts)
