"""Taking the census of new stacks, and saying how their API differs from their neighbours'."""

import re
from collections.abc import Iterator
from pathlib import Path

from tfrepro.census.spelling import PRIVATE
from tfrepro.census.store import Census
from tfrepro.census.updating import bases, due, update
from tfrepro.census.wheels import update_wheels
from tfrepro.environments import store
from tfrepro.errors import CouldNotTest, Exit
from tfrepro.prose import counted
from tfrepro.stacks.stack import Stack
from tfrepro.workspace import Workspace

_SHOWN = 5
_REPEATED = re.compile(r"\.compat\.v\d\.(keras|compat)\b|\.compat\.v2\.")


def take(root: Path, stack_id: str, *, drop_base: bool) -> Exit:
    """Does nothing for a GPU stack, or a catalogue that has no census."""
    workspace = Workspace(root)
    census, stack = workspace.census, workspace.stacks_by_id[stack_id]
    if not census.columns or stack not in due(census, workspace.stacks):
        return Exit.OK
    base = bases(workspace.stacks).get(stack.id)
    try:
        update(census, workspace.stacks, [stack], lambda _: None)
    except CouldNotTest as error:
        print(f"  {error}")
        return Exit.COULD_NOT_TEST
    finally:
        if drop_base and base:
            drop_environments(base, keep=stack)
    if base and base.id in census.columns:
        print(*changes(Census(census.folder), base.id, stack.id), sep="\n")
    return Exit.OK


def catch_up(root: Path, drop: bool) -> set[Exit]:
    """Takes what an earlier run could not, and refreshes the list of wheels."""
    workspace, statuses = Workspace(root), set()
    for stack in due(workspace.census, workspace.stacks):
        print(f"Census of {stack.id}")
        statuses.add(take(root, stack.id, drop_base=drop))
        if drop:
            drop_environments(stack)
    try:
        update_wheels(workspace.census.folder)
    except CouldNotTest as error:
        print(f"The list of wheels was not refreshed: {error}")
        statuses.add(Exit.COULD_NOT_TEST)
    return statuses


def changes(census: Census, old_id: str, new_id: str) -> Iterator[str]:
    """Of public names only."""
    old, new = (
        {
            name: fact.signature
            for name, fact in census.facts(stack_id)
            if fact.how and not PRIVATE.search(name) and not _REPEATED.search(name)
        }
        for stack_id in (old_id, new_id)
    )
    groups = (
        ("name", "gone", old.keys() - new),
        ("name", "new", new.keys() - old),
        ("signature", "changed", {name for name in old.keys() & new if old[name] != new[name]}),
    )
    if not any(names for _, _, names in groups):
        yield f"  no public name or signature differs from {old_id}"
    for noun, what, names in groups:
        first = sorted(names, key=lambda name: (name.count("."), name))[:_SHOWN]
        if first:
            listed = ", ".join(first) + ", ..." * (len(names) > _SHOWN)
            yield f"  {counted(len(names), noun)} {what} since {old_id}: {listed}"


def drop_environments(stack: Stack, keep: Stack | None = None) -> None:
    for slot in set(store.family_slots(stack.lock)) - {
        *(store.family_slots(keep.lock) if keep else ())
    }:
        store.remove(slot)
