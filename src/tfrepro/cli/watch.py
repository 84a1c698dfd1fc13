"""tfrepro watch"""

import argparse

from tfrepro.errors import Exit, overall
from tfrepro.watch import moving
from tfrepro.watch.adding import add_releases
from tfrepro.watch.companions import update
from tfrepro.watch.comparison import newest_release
from tfrepro.workspace import Workspace


def configure(parser: argparse.ArgumentParser) -> None:
    parts = ["releases", "companions", "unpinned", "nightly"]
    parser.add_argument("--only", choices=parts, help="default: all")
    parser.add_argument("--drop", action="store_true", help="delete each environment after use")


def run(options: argparse.Namespace) -> Exit:
    root = Workspace(options.catalogue).root
    statuses = set()
    if options.only in (None, "releases"):
        statuses |= add_releases(root, options.drop)
    workspace = Workspace(root)
    table = workspace.companions
    if options.only in (None, "companions") and table.packages and workspace.writable:
        statuses.add(update(workspace, table.packages, table.columns))
    newest = newest_release(workspace)
    if options.only in (None, "unpinned"):
        title = f"TensorFlow {newest.request.tensorflow} with today's dependencies"
        statuses.add(moving.try_moving(workspace, title, lambda: moving.unpinned(newest)))
    if options.only in (None, "nightly"):
        statuses.add(moving.try_moving(workspace, "tf-nightly", moving.nightly))
    return overall(statuses)
