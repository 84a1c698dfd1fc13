"""tfrepro bounds"""

import argparse

from tfrepro.authoring.bounds import try_excluded
from tfrepro.environments import store
from tfrepro.errors import Exit
from tfrepro.matrix.complaints import could_not_run
from tfrepro.workspace import Workspace


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--issue", action="extend", nargs="+", default=[], metavar="SLUG")


def run(options: argparse.Namespace) -> Exit:
    workspace = Workspace(options.catalogue)
    issues = workspace.select(options.issue)
    tried = too_narrow = untested = 0
    for issue, stack, cell in try_excluded(workspace, issues):
        tried += 1
        if cell.verdict in ("affected", "unaffected"):
            too_narrow += 1
            print(f"{issue.slug} excludes {stack.id}, but its scripts work there: {cell.label}")
        elif could_not_run(cell):
            # A pin that cannot be installed on a stack that builds is a true bound.
            untested += not store.is_built(stack.lock)
            print(f"{issue.slug} cannot be installed on {stack.id}: {cell.reason[:200]}")
    print(f"{tried} excluded neighbours tried; the scripts work on {too_narrow}")
    return Exit.FINDINGS if too_narrow else Exit.COULD_NOT_TEST if untested else Exit.OK
