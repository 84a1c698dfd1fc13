"""tfrepro census"""

import argparse

from tfrepro.census.updating import due, update
from tfrepro.census.wheels import update_wheels
from tfrepro.cli.job import progress
from tfrepro.errors import BadInput, Exit
from tfrepro.prose import counted
from tfrepro.workspace import Workspace


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--all", action="store_true", help="also the stacks that it already has")


def run(options: argparse.Namespace) -> Exit:
    workspace = Workspace(options.catalogue)
    if not workspace.writable:
        raise BadInput("the installed census is read-only: name your own with --catalogue DIR")
    census, stacks = workspace.census, workspace.stacks
    wanted = (
        [s for s in stacks if s.request.device == "cpu"] if options.all else due(census, stacks)
    )
    if wanted:
        update(census, stacks, wanted, progress)
    update_wheels(census.folder)
    print(f"Took the census of {counted(len(wanted), 'stack')}.")
    return Exit.OK
