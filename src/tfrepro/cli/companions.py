"""tfrepro companions"""

import argparse

from tfrepro.errors import BadInput, Exit, suggestion
from tfrepro.stacks.spec import read_many
from tfrepro.watch.companions import update
from tfrepro.workspace import Workspace


def configure(parser: argparse.ArgumentParser) -> None:
    option = parser.add_argument
    option("packages", nargs="*", metavar="PACKAGE", help="default: all of the table")
    option("--on", action="extend", nargs="+", default=[], metavar="STACK", help="default: all")
    option("--fresh", action="store_true", help="also repeat what has been measured")


def run(options: argparse.Namespace) -> Exit:
    workspace = Workspace(options.catalogue)
    table = workspace.companions
    if not workspace.writable:
        raise BadInput("the installed table is read-only: name your own with --catalogue DIR")
    known = {package.name: package for package in table.packages}
    if not known:
        raise BadInput(f"{table.folder / 'packages.toml'} names no package")
    for name in options.packages:
        if name not in known:
            raise BadInput(f"the table has no package {name!r}{suggestion(name, known)}")
    chosen = [reading.versions.id for reading in read_many(options.on, workspace.stacks)]
    columns = {stack.id: stack for stack in table.columns}
    for stack_id in chosen:
        if stack_id not in columns:
            raise BadInput(f"{stack_id} is no column of the table{suggestion(stack_id, columns)}")
    packages = [known[name] for name in dict.fromkeys(options.packages or known)]
    return update(workspace, packages, [columns[each] for each in chosen or columns], options.fresh)
