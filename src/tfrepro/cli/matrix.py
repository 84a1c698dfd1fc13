"""tfrepro matrix"""

import argparse

from tfrepro.errors import BadInput, Exit
from tfrepro.matrix import summary
from tfrepro.matrix.complaints import could_not_run
from tfrepro.matrix.plan import named_stacks, shard
from tfrepro.matrix.session import Session
from tfrepro.record.cell import FAULTS
from tfrepro.report.markdown import require_own_files
from tfrepro.workspace import Workspace


def configure(parser: argparse.ArgumentParser) -> None:
    option = parser.add_argument
    option("--on", action="extend", nargs="+", default=[], metavar="STACK", help="or 2.10..2.22")
    option("--issue", action="extend", nargs="+", default=[], metavar="SLUG")
    option("--all", action="store_true", help="every stack, not only the default ones")
    option("--fresh", action="store_true", help="no fork server and no cached results")
    option("--check", action="store_true", help="write nothing, and fail on any difference")
    option("--device", choices=["cpu", "gpu"], help="keep only the stacks for this device")
    option("--shard", metavar="I/N", help="run one of N shares of the stacks")
    option("--drop", action="store_true", help="delete each environment after use")
    parser.epilog = "What follows -- goes to pytest: -k, --junitxml, -n, --tx."
    parser.set_defaults(rest=[])


def run(options: argparse.Namespace) -> Exit:
    workspace = Workspace(options.catalogue)
    issues = workspace.select(options.issue)
    stacks = named_stacks(workspace, options.on, options.all)
    stacks = stacks or [stack for stack in workspace.stacks if stack.default]
    stacks = [stack for stack in stacks if options.device in (None, stack.request.device)]
    if not stacks:
        raise BadInput("no stack is selected: use --on or --all")
    if options.shard:
        stacks = shard(stacks, options.shard)
    writing = workspace.writable and not options.check
    if writing:
        workspace.select([])  # the report needs every issue: refuse a broken one before the run
        require_own_files(workspace)

    session = Session(workspace, issues, stacks, options.fresh, options.drop, options.rest)
    session.measure()
    if writing:
        session.record(forget_removed_issues=not options.issue and not options.rest)
    _print_summary(session, writing)

    cells = session.cells.values()
    if any(cell.verdict in FAULTS for cell in cells) or (options.check and session.differences()):
        return Exit.FINDINGS
    return Exit.COULD_NOT_TEST if any(map(could_not_run, cells)) else Exit.OK


def _print_summary(session: Session, written: bool) -> None:
    print(summary.grid(session), *summary.problems(session), sep="\n\n", end="\n\n")
    if differences := list(summary.differences(session)):
        heading = "Written to the record:" if written else "Differs from the record (not written):"
        print(heading, *differences, sep="\n  ")
    elif any(stack.axis for stack in session.stacks):
        print("No cell that ran differs from the record.")
    if outside := [stack.id for stack in session.stacks if not stack.axis]:
        print(f"Outside the matrix, so not recorded: {', '.join(outside)}")
    print(summary.tally(session))
