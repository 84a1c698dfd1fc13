"""The matrix's stacks as lines, along each of which one thing varies."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from packaging.version import Version

from tfrepro.stacks.releases import minor, minor_name
from tfrepro.stacks.stack import Axis, Stack

TITLES: dict[Axis, str] = {
    "tensorflow": "TensorFlow",
    "keras": "Keras",
    "tf-keras": "tf-keras",
    "standalone": "standalone Keras",
    "python": "Python",
    "extra": "other stacks",
    "gpu": "GPU, TensorFlow",
}


@dataclass(frozen=True)
class Line:
    axis: Axis
    stacks: list[Stack]

    @property
    def title(self) -> str:
        return TITLES[self.axis]

    @property
    def ordered(self) -> bool:
        """Whether neighbours are successive releases, so that a range means something."""
        return self.axis not in ("python", "extra")

    def label(self, stack: Stack) -> str:
        if self.axis == "extra":
            return stack.id
        version = minor_name(_position(self.axis, stack))
        return f"{version} (TF {stack.request.tensorflow})" if self.axis == "python" else version


def lines(stacks: Sequence[Stack]) -> list[Line]:
    found = []
    for axis in TITLES:
        members = [stack for stack in stacks if stack.axis == axis]
        if axis == "keras" and members:
            members += _other_keras_minors(stacks, members)
        if members:
            found.append(Line(axis, sorted(members, key=lambda s: Version(_position(axis, s)))))
    return found


def release_stack(stacks: Sequence[Stack], tensorflow: str) -> Stack | None:
    """The stack that stands for a version's minor release."""
    release = minor(tensorflow)
    own = (s for s in stacks if s.axis == "tensorflow" and minor(s.request.tensorflow) == release)
    return next(own, None)


def variants(lines: Sequence[Line]) -> list[tuple[Stack, Stack]]:
    """Each stack off the ordered lines, after the stack of its release."""
    releases = next((line.stacks for line in lines if line.axis == "tensorflow"), [])
    by_minor = {minor(stack.request.tensorflow): stack for stack in releases}
    others = (stack for line in lines if not line.ordered for stack in line.stacks)
    return [(own, s) for s in others if (own := by_minor.get(minor(s.request.tensorflow)))]


def neighbours(lines: Sequence[Line]) -> list[tuple[Stack, Stack]]:
    """Pairs of stacks that are one step apart."""
    steps = [pair for line in lines if line.ordered for pair in pairwise(line.stacks)]
    return steps + variants(lines)


def _position(axis: Axis, stack: Stack) -> str:
    name = "keras" if axis in ("keras", "tf-keras", "standalone") else axis
    return stack.version_of(name if name in ("keras", "python") else "tensorflow") or "0"


def _other_keras_minors(stacks: Sequence[Stack], members: Sequence[Stack]) -> list[Stack]:
    """A Keras 3 minor with no stack of its own is shown by the oldest release that brings it."""
    shown = {minor(_position("keras", stack)) for stack in members}
    releases = [s for s in stacks if s.axis == "tensorflow" and s.flavour == "keras3"]
    oldest = {minor(_position("keras", stack)): stack for stack in reversed(releases)}
    return [stack for release, stack in oldest.items() if release not in shown]
