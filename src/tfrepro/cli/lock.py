"""tfrepro lock"""

import argparse
import sys

from tfrepro.environments import store
from tfrepro.errors import BadInput, Exit, TfreproError, suggestion
from tfrepro.locking.requests import lock_request
from tfrepro.stacks.table import lock_path, read_entries, read_stacks
from tfrepro.storage import write_atomically
from tfrepro.workspace import Workspace


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("ids", nargs="*", metavar="ID", help="default: those that have no lock")
    parser.add_argument("--drop", action="store_true", help="delete each environment after use")


def run(options: argparse.Namespace) -> Exit:
    folder = Workspace(options.catalogue).own_stack_folder()
    entries = {entry.id: entry for entry in read_entries(folder)}
    for stack_id in options.ids:
        if stack_id not in entries:
            raise BadInput(f"stacks.toml has no {stack_id!r}{suggestion(stack_id, entries)}")

    status = Exit.OK
    for stack_id in options.ids or [id for id in entries if not lock_path(folder, id).exists()]:
        print(f"locking {stack_id}", file=sys.stderr)
        try:
            lock = lock_request(entries[stack_id], read_stacks(folder, locked_only=True))
        except TfreproError as error:
            print(f"tfrepro: {error}", file=sys.stderr)
            status = error.status
            continue
        write_atomically(lock_path(folder, stack_id), str(lock))
        day = lock.as_of or "today"
        print(f"{stack_id}: {len(lock.pins)} packages as of {day}, smoke test passed")
        if options.drop:
            store.remove(store.slot_of(lock))
    return status
