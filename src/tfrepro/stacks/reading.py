"""What a STACK turned out to mean, with the evidence and the assumptions."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from tfrepro.stacks.releases import minor
from tfrepro.stacks.stack import Request, Stack, Versions

if TYPE_CHECKING:
    from tfrepro.stacks.files.demand import Demand

TENSORFLOW_BUILDS = frozenset(
    {
        *("tensorflow", "tensorflow-cpu", "tensorflow-gpu", "tensorflow-rocm", "intel-tensorflow"),
        *("tensorflow-intel", "tensorflow-macos", "tensorflow-aarch64", "tensorflow-cpu-aws"),
        *("tensorflow-base", "tensorflow-mkl", "tensorflow-eigen", "tensorflow-directml"),
        *("tf-nightly", "tf-nightly-cpu", "tf-nightly-gpu"),
    }
)
"""The names under which users install TensorFlow itself."""
ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")
"""What the folder of a virtual or a conda environment holds."""


class FileLine(NamedTuple):
    path: str
    number: int
    """From 1. It is 0 where there is no line: a package's folder, or the command line."""
    text: str

    def __str__(self) -> str:
        place = f"{self.path}:{self.number}" if self.number else self.path
        return f"{place}: {self.text}"


class Index(NamedTuple):
    """A place to get packages from, which a file names."""

    url: str
    line: FileLine


@dataclass(frozen=True)
class Reading:
    stack: Stack | Request
    versions: Versions
    pins: Mapping[str, str]
    """The stack's pins, and every other exact pin of a package that comes from an index."""
    assumed: Mapping[str, str] = field(default_factory=dict)
    """The versions, of `python` and `keras`, that the spec left open."""
    lines: tuple[FileLine, ...] = ()
    notes: tuple[str, ...] = ()
    named: frozenset[str] = frozenset()
    """Every package that a file installs, pinned or not."""
    elsewhere: Mapping[str, FileLine] = field(default_factory=dict)
    """Those that it takes from a folder, a repository or an archive."""
    indexes: tuple[Index, ...] = ()
    demands: Mapping[str, Sequence["Demand"]] = field(default_factory=dict, repr=False)
    """What a file says of each package, on any Python. Constraints are included."""
    platform: str = "linux"
    """The one for which the file's markers are evaluated."""
    pythons: tuple[str, ...] = ()
    """Where the Python is left open, those that are allowed, beginning with the assumed one."""
    reread: Callable[[Mapping[str, str]], "Reading"] | None = field(
        default=None, repr=False, compare=False
    )
    """Gives the same STACK with some versions replaced. None for a stack of the matrix."""

    def on_python(self, python: str) -> "Reading":
        """The same STACK with one of its `pythons` named, for which it may have other pins."""
        return self.reread({"python": python}) if self.reread and python in self.pythons else self

    def __str__(self) -> str:
        if isinstance(self.stack, Stack):
            return str(self.stack)
        versions = self.versions
        keras = "tf-keras" if self.stack.tf_keras else "Keras"
        return (
            f"TensorFlow {versions.tensorflow}, {keras} {versions.keras}, "
            f"Python {versions.python}, {versions.device.upper()}"
        )


def nearest_release(tensorflow: str, stacks: Sequence[Stack]) -> Stack:
    """The stack of that minor, or of the last minor before it that the matrix has."""
    releases = [stack for stack in stacks if stack.axis == "tensorflow"] or stacks
    wanted = minor(tensorflow)
    older = [stack for stack in releases if minor(stack.request.tensorflow) <= wanted]
    return older[-1] if older else releases[0]


def versions_of(wanted: Stack | Request, stacks: Sequence[Stack]) -> Versions:
    """Full versions, without installing: what a request leaves open comes from the matrix."""
    if isinstance(wanted, Stack):
        return wanted.versions
    release = nearest_release(wanted.tensorflow, stacks)
    pythons = (s.lock.python for s in (release, *stacks) if s.lock.python_minor == wanted.python)
    keras = wanted.tf_keras or wanted.keras or release.lock.keras
    return Versions(
        wanted.id, next(pythons, wanted.python), wanted.tensorflow, keras, wanted.device
    )
