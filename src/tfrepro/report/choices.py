"""The stacks as a reader chooses them: in a select, or by a name in the address."""

from collections.abc import Iterator
from typing import NamedTuple

from tfrepro.report.bars import Ruler
from tfrepro.report.digest import Digest
from tfrepro.stacks.lines import release_stack
from tfrepro.stacks.releases import minor_name
from tfrepro.stacks.spec import read
from tfrepro.stacks.stack import Stack


class Choice(NamedTuple):
    value: str
    """No two are equal, or a reload could not tell TensorFlow 2.22 from its Keras."""
    label: str
    """Short enough for a phone."""


def choices(digest: Digest, ruler: Ruler) -> Iterator[Choice]:
    """Newest first."""
    for column in reversed(ruler.columns):
        stack, line = column.stack, ruler.line
        if stack.axis == line.axis or line.ordered:
            value = digest.short_name(stack) if stack.axis == line.axis else stack.id
            yield Choice(value, _label(ruler, stack, column.tick))


def _label(ruler: Ruler, stack: Stack, tick: str) -> str:
    release = minor_name(stack.request.tensorflow)
    match ruler.line.axis:
        case "tensorflow":
            return f"TensorFlow {release}"
        case "tf-keras":
            return f"tf-keras {ruler.line.label(stack)}"
        case "keras" | "standalone":
            return f"Keras {ruler.line.label(stack)} (TF {release})"
        case "python":
            return f"Python {tick} (TF {release})"
        case "gpu":
            return f"TensorFlow {release}, GPU"
    return f"TF {release if stack.request.pins else stack.request.tensorflow}, {tick}"


def stacks_data(digest: Digest) -> list[dict[str, object]]:
    return [_stack(digest, stack) for stack in digest.stacks]


def _stack(digest: Digest, stack: Stack) -> dict[str, object]:
    side, version = digest.sides.get(stack.id), stack.request.tensorflow
    short = digest.short_name(stack)
    by_version = [version] * (read(version, digest.stacks).stack is stack)
    return {
        "id": stack.id,
        "short": short,
        "spellings": [stack.id, short, *by_version],
        "name": str(stack),
        "standIns": [each.id for each in side.recorded] if side and not side.exact else [],
        "gaps": side.gaps if side else [],
        "pair": [digest.stacks.index(each) for each in _both_kerases(digest, stack)],
    }


def _both_kerases(digest: Digest, stack: Stack) -> tuple[Stack, ...]:
    """Its TensorFlow with Keras 3 and with tf-keras, of which it is one. Else empty."""
    tensorflow = stack.release_of("tensorflow")
    legacy = (
        each
        for each in (stack, *digest.stacks)
        if each.flavour == "tf-keras" and each.release_of("tensorflow") == tensorflow
    )
    own = release_stack(digest.stacks, stack.request.tensorflow)
    new, old = stack if stack.flavour == "keras3" else own, next(legacy, None)
    if new and old and stack in (new, old) and new.request.device == old.request.device:
        return new, old
    return ()
