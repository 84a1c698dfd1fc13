"""A requirements file that is known to work: a project's own, or its packages on another stack."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from packaging.version import Version

from tfrepro.environments import store
from tfrepro.errors import BadInput, CouldNotTest
from tfrepro.locking import index, wheels
from tfrepro.locking.baseline import PinsInTheWay, neighbours_of, require_files
from tfrepro.locking.imports import import_failures
from tfrepro.locking.origins import refuse_namesakes, require_configured
from tfrepro.locking.pinned import keras_of, stack_to_try, with_lock
from tfrepro.locking.together import InTheWay, Together
from tfrepro.locking.undeclared import providers
from tfrepro.locking.wanted import TENSORFLOW_PARTS, Wanted, wanted_by
from tfrepro.prose import folded, printable, shortened
from tfrepro.secrets import masked
from tfrepro.stacks.lock import Lock
from tfrepro.stacks.reading import Reading, nearest_release
from tfrepro.stacks.releases import minor, minor_name
from tfrepro.stacks.stack import Stack

_COMMENT_CHARACTERS = 300
_SERVE_ONE_RELEASE = (
    *("keras", "tensorboard", "tensorflow-tensorboard", "tb-nightly", "tf-estimator-nightly"),
    *("tensorboard-data-server", "tensorboard-plugin-wit"),
)


@dataclass(frozen=True)
class Working:
    stack: Stack
    own: Mapping[str, str]
    """The user's packages, each with the version that they had pinned, if any."""
    problems: Sequence[str] = ()
    """The packages that could not be had as asked, or that do not import."""
    notes: Sequence[str] = ()

    def __str__(self) -> str:
        lock, request = self.stack.lock, self.stack.request
        notes = [*self.problems, *self.notes]
        notes += ["set TF_USE_LEGACY_KERAS=1"] if request.tf_keras else []
        notes += ["install this file with pip's --no-deps"] if lock.overrides else []
        extra = "[and-cuda]" if request.device == "gpu" else ""
        lines = [f"# python: {lock.python_minor}", *(f"# {note}" for note in notes)]
        lines.append(f"tensorflow{extra}=={lock.tensorflow.version}")
        for name, was in self.own.items():
            if pin := lock.pins.get(name):
                moved = was and Version(was) != Version(pin.version)
                lines.append(f"{name}=={pin.version}" + (f"  # was {was}" if moved else ""))
        needed = sorted(lock.pins.keys() - self.own.keys() - {lock.tensorflow.name})
        lines += ["", "# What those need"] if needed else []
        return "\n".join([*lines, *(f"{name}=={lock.pins[name].version}" for name in needed)])


def as_pinned(reading: Reading, stacks: Sequence[Stack]) -> Working:
    """The STACK's own packages, or the nearest set that builds."""
    try:
        stack, problems = stack_to_try(reading, stacks, (notes := list[str]()).append), []
    except PinsInTheWay as error:
        stack = with_lock(reading, error.nearest, stacks)
        problems, notes = list(map(str, error.obstacles)), list(stack.lock.remarks)
    except BadInput as error:
        tensorflow = Wanted("tensorflow", reading.versions.tensorflow)
        if not reading.reread or wheels.matching(tensorflow.requirement):
            raise
        if not (near := neighbours_of(tensorflow, minor_name(reading.versions.python))):
            raise
        working = as_pinned(reading.reread({"tensorflow": near[0]}), stacks)
        return replace(
            working,
            problems=[*_comments([f"{tensorflow} is in the way: {error}"]), *working.problems],
        )
    packages = wanted_by(reading.on_python(stack.lock.python_minor)).packages
    own = {each.name: each.version for each in packages}
    unpinned = (name for name, version in own.items() if not version)
    problems += [f"{name} is not installed" for name in unpinned if name not in stack.lock.pins]
    failures = import_failures(stack, list(own))
    problems += [f"{name} does not import: {why}" for name, why in failures.items()]
    return Working(stack, own, _comments(problems), _comments(notes))


def moved_to(
    reading: Reading, target: Reading, stacks: Sequence[Stack], progress: Callable[[str], None]
) -> Working:
    """Each package keeps its version if that installs and imports on the target."""
    require_configured(reading.indexes)
    base, wants = stack_to_try(target, stacks), wanted_by(reading)
    theirs = [
        each
        for each in wants.for_linux()
        if each.name in base.lock.pins or each.name not in (*TENSORFLOW_PARTS, *_SERVE_ONE_RELEASE)
    ]
    index.read_ahead(each.name for each in theirs)
    upwards = minor(base.request.tensorflow) >= minor(reading.versions.tensorflow)
    move = _Move(base, target, theirs, upwards)
    stack = move.settle(progress)
    refuse_namesakes(reading.elsewhere, stack.lock.pins.keys() - base.lock.pins)
    # A frozen file also lists what only the old TensorFlow needed, and that is no loss.
    before = nearest_release(reading.versions.tensorflow, stacks).lock.pins
    problems, notes = list[str](), list(wants.remarks(stack.lock))
    for name, why in move.left_out.items():
        (notes if name in before else problems).append(f"left out {name}: {why}")
    own = {each.name: each.version for each in (*move.packages.values(), *theirs)}
    own = {name: version for name, version in own.items() if name not in move.left_out}
    return Working(stack, own, _comments(problems), _comments(notes))


class _Move:
    def __init__(
        self, base: Stack, target: Reading, theirs: Sequence[Wanted], upwards: bool
    ) -> None:
        self.base, self.left_out = base, dict[str, str]()
        self.packages: dict[str, Wanted] = {}
        self.before_moving_all: tuple[dict[str, str], set[str]] | None = None
        """What was kept then, and what failed."""
        self.kept = {
            w.name: w.version for w in theirs if w.version and w.name not in base.lock.pins
        }
        for each in theirs:
            # A floor keeps uv from going back for years, to a release that asks for nothing.
            floor = f">={each.version}" if upwards and each.name in self.kept else ""
            versions = "" if each.name in base.lock.pins else floor or each.range
            self.packages[each.name] = replace(each, version="", range=versions)
        named = (each for each in wanted_by(target).for_linux() if each.name in base.lock.pins)
        self.limits = [f"{each.name}=={each.version}" for each in named if each.version]

    def settle(self, progress: Callable[[str], None]) -> Stack:
        """Install and import, and move what fails, until nothing does."""
        results: dict[str, dict[str, str]] = {}
        existing, drafts = set(store.all_slots()), list[Lock]()
        while True:
            lock = self._lock()
            stack = replace(self.base, lock=replace(lock, keras=keras_of(self.base.request, lock)))
            if lock.fingerprint not in results:
                progress(f"importing {len(self.packages)} packages on {stack}")
                results[lock.fingerprint] = import_failures(stack, list(self.packages))
                drafts.append(lock)
            failures = results[lock.fingerprint]
            if "tensorflow" in failures:
                raise CouldNotTest(
                    *_comments([f"TensorFlow does not import: {failures['tensorflow']}"])
                )
            if not (failures := {n: why for n, why in failures.items() if n in self.packages}):
                break
            self._step(lock, failures)
        for slot in {*map(store.slot_of, drafts)} - existing - {store.slot_of(lock)}:
            store.remove(slot)
        self.left_out = {n: why for n, why in self.left_out.items() if n not in self.packages}
        return stack

    def _lock(self) -> Lock:
        while True:
            packages = list(self.packages.values())
            python = self.base.lock.python_minor
            kept = [
                f"{name}=={version}"
                for name, version in self.kept.items()
                if Version(version) in wheels.releases(name, python)
            ]
            try:
                for each in packages:
                    if not each.is_met_by(self.base.lock):
                        require_files(each, python)
                return Together(self.base, packages, self.limits, kept, may_conflict=False).lock()
            except InTheWay as obstacle:
                wanted = obstacle.wanted
                if wanted.demand and wanted.range and not wanted.demand.exact:
                    self.packages[wanted.name] = replace(wanted, range="", demand=None)
                else:
                    self.left_out.setdefault(wanted.name, obstacle.why)
                    del self.packages[wanted.name]

    def _step(self, lock: Lock, failures: Mapping[str, str]) -> None:
        """The smallest change that has not been tried."""
        if forgotten := {
            package.name: package
            for package in providers(failures.values(), lock)
            if package.name not in (*self.packages, *self.left_out)
        }:
            self.packages |= forgotten
        elif self.kept.keys() & failures:
            self.kept = {name: v for name, v in self.kept.items() if name not in failures}
        elif self.kept and not self.before_moving_all:
            # The fault may lie with another package that it imports.
            self.before_moving_all, self.kept = (self.kept, {*failures}), {}
        else:
            if self.before_moving_all and self.before_moving_all[1] <= failures.keys():
                self.kept = self.before_moving_all[0]  # that did not help
            for name, why in failures.items():
                version = Version(lock.pins[name].version)
                newest = max([version, *wheels.releases(name, lock.python_minor)])
                self.left_out[name] = f"{version} does not import: {why}"
                if newest > version:
                    self.packages[name] = replace(
                        self.packages[name], range=f">={newest}", demand=None
                    )
                else:
                    del self.packages[name]


def _comments(texts: Sequence[str]) -> list[str]:
    """One line each, so that a package's error message cannot add a requirement."""
    return [shortened(printable(folded(masked(text))), _COMMENT_CHARACTERS) for text in texts]
