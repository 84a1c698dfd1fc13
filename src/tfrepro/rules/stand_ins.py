"""The recorded stacks that speak for one that the record lacks. Nothing here does I/O."""

from collections.abc import Callable, Sequence

from packaging.version import Version

from tfrepro.stacks.stack import PARTS, Stack


def stand_ins(wanted: Stack, stacks: Sequence[Stack], ran: Callable[[Stack], bool]) -> list[Stack]:
    """The nearest stack for each way to differ on the fewest axes. TensorFlow's own comes first."""
    legacy = wanted.flavour == "tf-keras"
    kin = [stack for stack in stacks if (stack.flavour == "tf-keras") == legacy] or stacks
    # A stack that shares only its Python says nothing about this one.
    sharing = [stack for stack in kin if not {"tensorflow", "keras"} <= _axes(wanted, stack)]
    return _nearest(wanted, sharing, ran) or _nearest(wanted, kin, ran)


def _nearest(wanted: Stack, stacks: Sequence[Stack], ran: Callable[[Stack], bool]) -> list[Stack]:
    chosen: dict[frozenset[str], Stack] = {}
    for stack in sorted(stacks, key=lambda stack: _distance(wanted, stack)):
        axes = _axes(wanted, stack)
        if any(len(axes) > len(other) for other in chosen):
            break
        if axes not in chosen and ran(stack):
            chosen[axes] = stack
    return sorted(chosen.values(), key=lambda stack: "tensorflow" in _axes(wanted, stack))


def gaps(wanted: Stack, chosen: Sequence[Stack]) -> list[str]:
    """What no stand-in shares with the stack, and so cannot vouch for."""
    found = [
        f"{label} {wanted.version_of(name)}"
        for name, label in PARTS.items()
        if name != "python" and all(wanted.release_of(name) != s.release_of(name) for s in chosen)
    ]
    on_its_device = any(stack.request.device == wanted.request.device for stack in chosen)
    return found if on_its_device else [*found, f"run on a {wanted.request.device.upper()}"]


def differences(wanted: Stack, stack: Stack) -> list[str]:
    """Such as `Keras 3.6.0, not 3.10.0`."""
    packages = [pin.partition("==")[0] for pin in wanted.request.pins]
    found = []
    for name in (*PARTS, *packages):
        own, other = wanted.version_of(name), stack.version_of(name)
        if own != other and not (name == "python" and f"{other}.".startswith(f"{own}.")):
            label = PARTS.get(name, name)
            found.append(f"{label} {other}, not {own}" if other else f"no {label}")
    if wanted.flavour != stack.flavour:
        found.append(f"its Keras is {stack.flavour}, not {wanted.flavour}")
    if wanted.request.device != stack.request.device:
        found.append(f"{stack.request.device.upper()}, not {wanted.request.device.upper()}")
    return found


def _axes(wanted: Stack, stack: Stack) -> frozenset[str]:
    axes = {name for name in PARTS if wanted.release_of(name) != stack.release_of(name)}
    if wanted.flavour != stack.flavour:
        axes.add("keras")
    elif wanted.flavour == "bundled" and "tensorflow" in axes:
        axes.add("keras")  # TensorFlow 1 kept one Keras version number over many releases
    if wanted.request.device != stack.request.device:
        axes.add("device")
    return frozenset(axes)


def _distance(wanted: Stack, stack: Stack) -> tuple[object, ...]:
    def apart(name: str) -> int:
        one, other = (Version(each.version_of(name) or "0") for each in (wanted, stack))
        major, minor = one.major - other.major, one.minor - other.minor
        return abs(10_000 * major + 100 * minor + one.micro - other.micro)

    extras = sum(pin.partition("==")[0] not in wanted.lock.pins for pin in stack.request.pins)
    return len(_axes(wanted, stack)), extras, *map(apart, PARTS), stack.axis != "tensorflow"
