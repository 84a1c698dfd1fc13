"""What a pytest run is to measure. It travels to xdist's workers as JSON."""

from collections.abc import Sequence

import msgspec

from tfrepro.errors import BadInput
from tfrepro.locking.remembered import stack_for
from tfrepro.stacks.lock import parse_lock
from tfrepro.stacks.spec import read_many
from tfrepro.stacks.stack import Request, Stack
from tfrepro.workspace import Workspace


class Outsider(msgspec.Struct):
    """A stack outside the matrix. Its lock goes with it, so that every worker has the same."""

    request: Request
    lock: str


class Plan(msgspec.Struct, kw_only=True):
    stacks: list[str | Outsider]
    """The matrix's stacks go by their ids. Empty for this interpreter."""
    only: dict[str, list[str]] | None = None
    """Slugs by stack id. None for every issue that pytest collects."""
    fresh: bool = False
    confirm: bool = False
    drop: bool = False


def reference(stack: Stack) -> str | Outsider:
    fields = {name: getattr(stack.request, name) for name in Request.__struct_fields__}
    return stack.id if stack.axis else Outsider(Request(**fields), str(stack.lock))


def dereference(workspace: Workspace, stack: str | Outsider) -> Stack:
    if isinstance(stack, str):
        return workspace.stacks_by_id[stack]
    return Stack(stack.request, parse_lock(stack.lock))


def named_stacks(workspace: Workspace, specs: Sequence[str], every: bool) -> list[Stack]:
    """The stacks of `--on` and `--all`, with any that are outside the matrix locked."""
    wanted = {each.stack.id: each.stack for each in read_many(specs, workspace.stacks)}
    named = [stack_for(each, workspace.stacks) for each in wanted.values()]
    return [*workspace.stacks, *(s for s in named if not s.axis)] if every else named


def shard(stacks: Sequence[Stack], spec: str) -> list[Stack]:
    """One of N shares. Stacks that have the same TensorFlow files stay together."""
    index, _, count = spec.partition("/")
    if not (index.isdecimal() and count.isdecimal() and 1 <= int(index) <= int(count)):
        raise BadInput(f"--shard takes I/N with I from 1 to N, such as 2/8, not {spec!r}")
    families: dict[tuple[object, ...], list[Stack]] = {}
    for stack in stacks:
        families.setdefault((stack.lock.tensorflow, stack.lock.python), []).append(stack)
    shares: list[list[Stack]] = [[] for _ in range(min(int(count), len(families)))]
    for family in sorted(families.values(), key=len, reverse=True):
        min(shares, key=len).extend(family)
    own = shares[int(index) - 1] if int(index) <= len(shares) else []
    return [stack for stack in stacks if stack in own]
