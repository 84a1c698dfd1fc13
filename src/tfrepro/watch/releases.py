"""Which releases the matrix lacks, and the stacks that would cover them."""

from collections.abc import Iterable, Iterator, Sequence

from packaging.version import Version

from tfrepro.locking import index
from tfrepro.stacks.lines import release_stack
from tfrepro.stacks.releases import minor
from tfrepro.stacks.stack import Axis, Stack, usual_python
from tfrepro.stacks.table import Entry


def missing(offered: Iterable[Version], known: Iterable[str]) -> list[Version]:
    """The newest release of each minor, where it is newer than any known of that minor.

    Minors before the first known one are left out, and so are candidates that a release has
    overtaken.
    """
    newest_known = {minor(str(version)): version for version in sorted(map(Version, known))}
    if not newest_known:
        return []
    usable = sorted(version for version in offered if not version.is_devrelease)
    newest = {minor(str(version)): version for version in usable}
    finals = {minor(str(version)): version for version in usable if not version.is_prerelease}
    latest_final = max(finals.values(), default=Version("0"))
    candidates = {version for version in newest.values() if version > latest_final}
    return sorted(
        version
        for version in {*finals.values(), *candidates}
        if (release := minor(str(version))) >= min(newest_known)
        and version > newest_known.get(release, Version("0"))
    )


def python_for(project: str, version: str) -> str:
    """The usual Python if there is a wheel for it, or else the newest that has one."""
    pythons, usual = index.pythons(project, version), usual_python(version)
    return usual if usual in pythons or not pythons else pythons[-1]


def new_tensorflows(stacks: Sequence[Stack]) -> Iterator[list[Entry]]:
    """Like the others below, yields alternatives, of which the first that locks is wanted."""
    known = [stack.request.tensorflow for stack in stacks]
    has_gpus = any(stack.axis == "gpu" for stack in stacks)
    for version in missing(index.releases("tensorflow"), known):
        name, python = str(version), python_for("tensorflow", str(version))
        yield [Entry(axis=_axis(version, "tensorflow"), tensorflow=name, python=python)]
        if has_gpus and not version.is_prerelease and minor(name) >= (2, 15):
            yield [Entry(axis="gpu", tensorflow=name, python=python, device="gpu")]


def new_kerases(stacks: Sequence[Stack]) -> Iterator[list[Entry]]:
    """On the TensorFlow that already carries the Keras line, or failing that on the newest."""
    keras3 = [stack for stack in stacks if stack.flavour == "keras3"]
    hosts = [
        next((s.request for s in reversed(keras3) if s.axis == axis), None)
        for axis in ("keras", "tensorflow")
    ]
    for version in missing(index.releases("keras"), [stack.lock.keras for stack in keras3]):
        axis = _axis(version, "keras")
        yield [
            Entry(axis=axis, tensorflow=host.tensorflow, python=host.python, keras=str(version))
            for host in hosts
            if host
        ]


def bridges(stacks: Sequence[Stack]) -> Iterator[list[Entry]]:
    """For a release that alone has its Keras: the Keras before, so that ranges tell them apart."""
    keras3 = [stack for stack in stacks if stack.flavour == "keras3" and stack.axis != "gpu"]
    for new in (stack for stack in keras3 if stack.axis == "tensorflow"):
        release = new.release_of("tensorflow")
        own = {s.release_of("keras") for s in keras3 if s.release_of("tensorflow") == release}
        older = [s for s in keras3 if s.release_of("tensorflow") < release]
        if older and own.isdisjoint(stack.release_of("keras") for stack in older):
            keras = max((stack.lock.keras for stack in older), key=Version)
            host = new.request
            yield [Entry(axis="extra", tensorflow=host.tensorflow, python=host.python, keras=keras)]


def new_tf_kerases(stacks: Sequence[Stack]) -> Iterator[list[Entry]]:
    """Each on the TensorFlow of its own minor, once that is in the matrix."""
    known = [stack.request.tf_keras for stack in stacks if stack.request.tf_keras]
    for version in missing(index.releases("tf-keras"), known):
        if stack := release_stack(stacks, str(version)):
            axis, host = _axis(version, "tf-keras"), stack.request
            yield [
                Entry(
                    axis=axis, tensorflow=host.tensorflow, python=host.python, tf_keras=str(version)
                )
            ]


def _axis(version: Version, line: Axis) -> Axis:
    """A candidate stays off the lines, so that ranges speak of releases."""
    return "extra" if version.is_prerelease else line
