"""tfrepro properties"""

import argparse

from tfrepro.authoring.properties import affected_stack, check
from tfrepro.catalogue.issue import Issue
from tfrepro.errors import BadInput, CouldNotTest, Exit, overall
from tfrepro.matrix.measure import Measurer
from tfrepro.running.runner import Runner
from tfrepro.stacks.stack import Stack
from tfrepro.workspace import Workspace


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--issue", action="extend", nargs="+", default=[], metavar="SLUG")
    parser.add_argument("--examples", type=int, default=10, help="for each issue (default: 10)")
    parser.add_argument("--seed", type=int, default=0)


def run(options: argparse.Namespace) -> Exit:
    workspace = Workspace(options.catalogue)
    issues = [issue for issue in workspace.select(options.issue) if issue.constants]
    if without := sorted(set(options.issue) - {issue.slug for issue in issues}):
        raise BadInput(f"{without[0]} declares no `constants` in its issue.toml")
    if options.examples < 1:
        raise BadInput("--examples must be at least 1")
    statuses = set()
    with Runner() as runner:
        measurer = Measurer(workspace, runner)
        for issue in issues:
            try:
                statuses.add(_check(measurer, issue, affected_stack(workspace, issue), options))
            except CouldNotTest as reason:
                print(f"{issue.slug}: not tested: {reason}")
                statuses.add(Exit.COULD_NOT_TEST)
    return overall(statuses)


def _check(measurer: Measurer, issue: Issue, stack: Stack, options: argparse.Namespace) -> Exit:
    cells, failing = check(measurer, issue, stack, options.examples, options.seed)
    if failing is None:
        print(f"{issue.slug}: holds for {len(cells)} sets of values on {stack.id}")
        return Exit.OK
    cell = cells[failing]
    print(f"{issue.slug}: {cell.verdict} on {stack.id} with {failing}")
    print(*(f"  {name}.py: {outcome}" for name, outcome in cell.outcomes.items()), sep="\n")
    return Exit.FINDINGS
