"""The releases between two ends, and a stack for each release of TensorFlow."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from packaging.version import Version

from tfrepro.errors import BadInput, CouldNotTest
from tfrepro.locking import index
from tfrepro.locking.extras import Extras
from tfrepro.locking.remembered import stack_for
from tfrepro.stacks.lines import release_stack
from tfrepro.stacks.releases import minor
from tfrepro.stacks.spec import from_versions
from tfrepro.stacks.stack import Stack, usual_python

_FIRST_WITH_KERAS_3 = (2, 16)


def strictly_between(good: str, bad: str, versions: Iterable[Version]) -> list[str]:
    """Final releases, in the order in which they are met from the good end."""
    low, high = sorted(map(Version, (good, bad)))
    inside = {each for each in versions if low < each < high and not each.is_prerelease}
    return [str(each) for each in sorted(inside, reverse=Version(good) == high)]


def has_build_for(name: str, version: str, python: str) -> bool:
    """False where wheels exist only for other Pythons. Compiling numpy would take too long."""
    pythons = index.pythons(name, version)
    return not pythons or python in pythons


@dataclass(frozen=True)
class Way:
    """Stacks for the releases between two ends, as much like the ends as each release allows."""

    good: Stack
    bad: Stack
    matrix: Sequence[Stack]
    extras: Extras

    @property
    def in_matrix(self) -> list[Version]:
        return [Version(s.request.tensorflow) for s in self.matrix if s.axis == "tensorflow"]

    def stack(self, tensorflow: str) -> Stack:
        versions = {"tensorflow": tensorflow, "python": self._python(tensorflow)}
        newer = max(self.good, self.bad, key=lambda end: Version(end.request.tensorflow))
        if newer.request.tf_keras and minor(tensorflow) >= _FIRST_WITH_KERAS_3:
            versions["tf-keras"] = self._tf_keras(tensorflow)
        try:
            wanted = from_versions(versions, self.bad.request.device, self.matrix)
            stack = stack_for(wanted, self.matrix)
        except BadInput as error:  # we chose these versions, not the user
            raise CouldNotTest(str(error)) from None
        return self.extras.add_to(stack)

    def _python(self, tensorflow: str) -> str:
        """A Python that the user chose for an end is kept for as long as there are wheels."""
        usual = self._usual_python(tensorflow)
        chosen = [
            end.lock.python_minor
            for end in (self.bad, self.good)
            if end.lock.python_minor != self._usual_python(end.request.tensorflow)
        ]
        if not chosen and Version(tensorflow) in self.in_matrix:
            return usual
        offered = index.pythons("tensorflow", tensorflow)
        fitting = [python for python in (*chosen, usual) if python in offered]
        return next(iter(fitting or reversed(offered)), usual)

    def _usual_python(self, tensorflow: str) -> str:
        release = release_stack(self.matrix, tensorflow)
        return release.request.python if release else usual_python(tensorflow)

    def _tf_keras(self, tensorflow: str) -> str:
        own = (s.request.tf_keras for s in self.matrix if s.request.tf_keras)
        return next((v for v in own if minor(v) == minor(tensorflow)), tensorflow)
