"""Locking and recording each release that the matrix lacks."""

from collections.abc import Sequence
from pathlib import Path

from tfrepro.environments import host, store
from tfrepro.errors import BadInput, CouldNotTest, Exit
from tfrepro.locking.requests import lock_request
from tfrepro.matrix.session import Session
from tfrepro.report.markdown import require_own_files
from tfrepro.stacks.lines import neighbours
from tfrepro.stacks.table import Entry, lock_path, read_stacks
from tfrepro.storage import write_atomically
from tfrepro.watch import census, releases
from tfrepro.watch.comparison import compare, newest_release
from tfrepro.watch.sweeping import sweep_against
from tfrepro.watch.table import add_entry
from tfrepro.workspace import Workspace


def add_releases(root: Path, drop: bool) -> set[Exit]:
    folder = Workspace(root).own_stack_folder()
    require_own_files(Workspace(root))
    statuses = set()
    # In this order, since a new TensorFlow may bring a new Keras, and carries its tf-keras.
    for find in (
        releases.new_tensorflows,
        releases.new_kerases,
        releases.bridges,
        releases.new_tf_kerases,
    ):
        for alternatives in list(find(Workspace(root).stacks)):
            if entry := _lock_first(folder, alternatives):
                statuses |= _record(Workspace(root), entry.id, drop)
            else:
                statuses.add(Exit.COULD_NOT_TEST)
    if not statuses:
        print("No new release of TensorFlow, Keras or tf-keras.")
    if Workspace(root).census.columns:
        statuses |= census.catch_up(root, drop)
    return statuses


def _lock_first(folder: Path, alternatives: Sequence[Entry]) -> Entry | None:
    for entry in alternatives:
        try:
            lock = lock_request(entry, read_stacks(folder))
        except (BadInput, CouldNotTest) as error:
            print(f"Not added: {error}")
            continue
        write_atomically(lock_path(folder, entry.id), str(lock))
        add_entry(folder, entry)
        if entry.device == "gpu" and not host.gpus():
            store.remove(store.slot_of(lock))
        return entry
    return None


def _record(workspace: Workspace, stack_id: str, drop: bool) -> set[Exit]:
    stack = workspace.stacks_by_id[stack_id]
    before = (one for one, other in neighbours(workspace.lines) if other is stack)
    baseline = next(before, newest_release(workspace))
    print(f"Added {stack.id}: {stack}")
    # First, since the session may drop the environment.
    statuses = {census.take(workspace.root, stack.id, drop_base=drop)}
    # With the new census, so that a new layer is among the cases.
    statuses.add(sweep_against(Workspace(workspace.root), baseline, stack))
    if drop:
        census.drop_environments(baseline, keep=stack)
    session = Session(workspace, workspace.issues, [stack], drop=drop)
    session.measure()
    session.record()
    return {*statuses, compare(session, baseline)}
