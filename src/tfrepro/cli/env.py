"""tfrepro env"""

import argparse
import shlex
import sys

from tfrepro.environments import installers, slots, store
from tfrepro.errors import BadInput, Exit
from tfrepro.matrix.plan import named_stacks
from tfrepro.prose import counted
from tfrepro.running.runner import Runner
from tfrepro.stacks.stack import Stack
from tfrepro.workspace import Workspace


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("action", choices=["list", "build", "path", "prune"])
    parser.add_argument("stacks", nargs="*", metavar="STACK")
    parser.add_argument("--all", action="store_true", help="every stack of the matrix")
    parser.epilog = (
        "path prints the folder that holds bin/python, building it first if need be. "
        "prune deletes the stacks named, or else every environment that is not a stack of the "
        "matrix; with --all, every environment and uv's downloads."
    )


def run(options: argparse.Namespace) -> Exit:
    workspace = Workspace(options.catalogue)
    stacks = named_stacks(workspace, options.stacks, options.all)
    if options.action == "list":
        _list(stacks or workspace.stacks, with_others=not options.stacks)
    elif options.action == "prune":
        _prune(workspace, stacks, options.all)
    elif not stacks:
        raise BadInput(f"env {options.action} needs a STACK")
    else:
        for stack in stacks:
            if not store.is_usable(stack.lock):
                damaged = store.slot_of(stack.lock).is_symlink()
                print(f"building {stack.id}{' again, as it is damaged' * damaged}", file=sys.stderr)
            with Runner() as runner:
                prefix = runner.python(stack).parents[1]
            print(prefix if options.action == "path" else f"{stack.id} is built in {prefix}")
            if stack.request.tf_keras:
                command = shlex.join(["TF_USE_LEGACY_KERAS=1", str(prefix / "bin" / "python")])
                print(f"without its variable it has Keras 3, so run: {command}", file=sys.stderr)
    return Exit.OK


def _list(stacks: list[Stack], with_others: bool) -> None:
    width = max(len(stack.id) for stack in stacks)
    for stack in stacks:
        state = "built" if store.is_usable(stack.lock) else "-"
        state = "damaged" if state == "-" and store.is_built(stack.lock) else state
        print(f"{stack.id:{width}}  {state:7}  {stack.lock.megabytes:5} MB  {stack}")
    listed = {store.slot_of(stack.lock) for stack in stacks}
    others = [slot for slot in store.all_slots() if slots.is_built(slot) and slot not in listed]
    if with_others and others:
        print(f"and {len(others)} for pins and for stacks outside the matrix")


def _prune(workspace: Workspace, named: list[Stack], everything: bool) -> None:
    doomed = set(store.all_slots())
    if not everything:
        own = {store.slot_of(stack.lock) for stack in named or workspace.stacks}
        doomed = doomed & own if named else doomed - {slot for slot in own if slots.is_built(slot)}
    removed = sum(map(store.remove, doomed))
    in_use = f"; {len(doomed) - removed} are in use" if removed < len(doomed) else ""
    print(f"removed {counted(removed, 'environment')}{in_use}")
    if not in_use:
        installers.uv("cache", "clean" if everything else "prune")
