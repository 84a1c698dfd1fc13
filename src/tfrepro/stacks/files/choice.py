"""From a file's demands to one version of each package that matters. No I/O."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from packaging.version import InvalidVersion, Version

from tfrepro.errors import BadInput
from tfrepro.stacks.files.demand import PLATFORMS, Demand
from tfrepro.stacks.lock import Pin
from tfrepro.stacks.reading import TENSORFLOW_BUILDS, FileLine, nearest_release
from tfrepro.stacks.releases import last_patch, minor
from tfrepro.stacks.stack import PYTHONS, Device, Stack, nearest_first, usual_python

_LIBRARIES = (
    *("numpy", "scipy", "ml-dtypes", "opt-einsum", "optree", "dm-tree"),
    *("protobuf", "h5py", "flatbuffers", "pyyaml"),
    *("gast", "astunparse", "astor", "wrapt", "typing-extensions", "absl-py"),
    *("keras-applications", "keras-preprocessing"),
)
"""What TensorFlow computes, saves and traces with. The rest of its lock serves TensorBoard,
downloads and printing: their pins would set a file apart from every recorded stack for nothing."""


@dataclass
class Choice:
    versions: dict[str, str] = field(default_factory=dict)
    """The stack, as `from_versions` takes it."""
    device: Device = "cpu"
    pins: dict[str, str] = field(default_factory=dict)
    lines: list[FileLine] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    pythons: tuple[str, ...] = ()
    """Those that the file allows, beginning with the chosen one."""
    platform: str = "linux"
    demands: dict[str, list[Demand]] = field(default_factory=dict)
    named: frozenset[str] = frozenset()
    elsewhere: dict[str, FileLine] = field(default_factory=dict)

    def take(self, name: str, version: str, demands: Sequence[Demand]) -> None:
        self.versions[name] = version
        self.lines += [demand.line for demand in demands]


def choose(
    name: str, demands: Iterable[Demand], overrides: Iterable[Demand], stacks: Sequence[Stack]
) -> Choice:
    """`name` is the file's. `overrides` replace what it says of their packages."""
    forced = _by_package(overrides)
    wanted = _by_package(demands) | forced
    # A constraint counts only for what a line, or TensorFlow itself, installs.
    limited = {package for package, found in wanted.items() if all(d.constraint for d in found)}
    if "tensorflow" not in wanted.keys() - limited:
        raise BadInput(f"{name} does not name TensorFlow")
    platform, pythons, tensorflow = _tensorflow(name, wanted, stacks)
    brought = nearest_release(tensorflow, stacks).lock.pins
    choice = Choice(platform=platform, demands=wanted)
    wanted = {p: found for p, found in wanted.items() if p not in limited or p in brought}
    # The matrix has stacks for some add-ons, which do not all install on the usual Python.
    exact = {f"{package}=={d.exact}" for package, found in wanted.items() for d in found}
    requests = (stack.request for stack in stacks if stack.request.tensorflow == tensorflow)
    studied = next((r for r in requests if r.pins and exact.issuperset(r.pins)), None)
    usual = studied.python if studied else usual_python(tensorflow)
    choice.pythons = nearest_first(pythons, usual)
    python = choice.pythons[0]
    applying = {
        package: found
        for package, demands in wanted.items()
        if (found := [demand for demand in demands if demand.applies(platform, last_patch(python))])
    }

    choice.take("tensorflow", tensorflow, applying["tensorflow"])
    choice.take("python", python, wanted.get("python", []))
    if any("and-cuda" in demand.extras.replace("_", "-") for demand in applying["tensorflow"]):
        choice.device = "gpu"
    if not any(demand.exact for demand in applying["tensorflow"]):
        choice.notes.append(f"TensorFlow {tensorflow} is the newest known release in that range.")
    if "keras" in applying:
        _keras(choice, applying["keras"], stacks)
    if "tf-keras" in applying:
        _tf_keras(choice, applying["tf-keras"], stacks, forced="tf-keras" in forced)

    for package, found in applying.items():
        if package != "python" and (pinned := next((d.exact for d in found if d.exact), None)):
            choice.pins[package] = pinned
    choice.pins["tensorflow"] = tensorflow
    choice.named = frozenset(applying)
    choice.elsewhere = {p: d.line for p, found in applying.items() for d in found if d.is_own}
    matter = {*forced, *brought.keys() & _LIBRARIES}
    matter |= {Pin.parse(pin).name for pin in studied.pins} if studied else set()
    for package in choice.pins:
        if package in matter and package not in choice.versions:
            choice.take(package, _one_version(package, applying[package], []), applying[package])
    choice.pins = {
        package: version
        for package, version in choice.pins.items()
        if package in choice.versions or all(demand.on_index for demand in applying[package])
    }
    return choice


def _by_package(demands: Iterable[Demand]) -> dict[str, list[Demand]]:
    found = defaultdict(list)
    for demand in demands:
        found["tensorflow" if demand.package in TENSORFLOW_BUILDS else demand.package].append(
            demand
        )
    return {name: [d for d in each if not d.optional] or each for name, each in found.items()}


def _tensorflow(
    name: str, wanted: dict[str, list[Demand]], stacks: Sequence[Stack]
) -> tuple[str, list[str], str]:
    """The first platform that gets a TensorFlow, the Pythons that get it, and its version."""
    pythons = _pythons(wanted.get("python", []))
    known = _known("tensorflow", stacks)
    for platform in PLATFORMS:
        cases = defaultdict(list)
        for python in pythons:
            lines = (d for d in wanted["tensorflow"] if d.applies(platform, last_patch(python)))
            if case := tuple(lines):
                cases[case].append(python)
        versions = {_one_version("TensorFlow", case, known) for case in cases}
        if len(versions) > 1:
            problem = (
                f"TensorFlow's version depends on Python's; name one, as in {name},python==3.11"
            )
            raise _refusal(problem, [demand for case in cases for demand in case])
        if versions:
            return platform, [python for each in cases.values() for python in each], versions.pop()
    raise _refusal("no platform and Python gets a TensorFlow", wanted["tensorflow"])


def _pythons(demands: Sequence[Demand]) -> list[str]:
    if any(demand.exact and demand.exact.count(".") > 1 for demand in demands):
        return [_one_version("Python", demands, [])]
    # A floor such as >=3.9.2 allows the minor, and so does ==3.9.
    allowed = [
        python
        for python in PYTHONS
        if all(d.allows(Version(python)) or d.allows(Version(last_patch(python))) for d in demands)
    ]
    if not allowed:
        raise _refusal("no Python fits", demands)
    return allowed


def _keras(choice: Choice, demands: Sequence[Demand], stacks: Sequence[Stack]) -> None:
    if not any(demand.exact for demand in demands):
        release = nearest_release(choice.versions["tensorflow"], stacks)
        usual = _usual_keras(release, stacks)
        if all(demand.allows(Version(usual.lock.keras)) for demand in demands):
            if usual is not release:
                choice.take("keras", usual.lock.keras, demands)
                choice.notes.append(f"Keras {usual.lock.keras} is assumed, as in {usual.id}.")
            return
    choice.take("keras", _one_version("Keras", demands, _known("keras", stacks)), demands)
    if not any(demand.exact for demand in demands):
        version = choice.versions["keras"]
        choice.notes.append(f"Keras {version} is the newest known release in that range.")


def _usual_keras(release: Stack, stacks: Sequence[Stack]) -> Stack:
    """Where a release has only tf.keras, a line that asks for Keras means the standalone one."""
    if release.lock.pins.keys() & {"keras", "keras-nightly"}:
        return release
    time = minor(release.request.tensorflow)
    return [s for s in stacks if s.flavour == "standalone" and minor(s.request.tensorflow) <= time][
        -1
    ]


def _tf_keras(
    choice: Choice, demands: Sequence[Demand], stacks: Sequence[Stack], forced: bool
) -> None:
    """A file can install tf-keras, but only TF_USE_LEGACY_KERAS makes `tf.keras` mean it."""
    if forced:
        choice.take("tf-keras", _one_version("tf-keras", demands, []), demands)
        return
    release = minor(choice.versions["tensorflow"])
    if release < (2, 16):
        return
    own = (each for each in _known("tf-keras", stacks) if minor(str(each)) == release)
    # Each tf-keras asks for the TensorFlow of its own minor.
    fitting = [str(each) for each in sorted(own) if all(d.allows(each) for d in demands)]
    version = next((demand.exact for demand in demands if demand.exact), None)
    if version := version or next(reversed(fitting), None):
        choice.pins["tf-keras"] = version
    choice.notes.append(
        "tf-keras is installed, and counts for code that imports it or sets TF_USE_LEGACY_KERAS. "
        f"If you set that variable outside the code, add ,tf-keras=={version or 'VERSION'} "
        "to the STACK."
    )


def _one_version(title: str, demands: Sequence[Demand], known: Sequence[Version]) -> str:
    """The version that is pinned, or the newest in a range that stays within one minor."""
    named = [version for demand in demands for version in _named_versions(demand)]
    newest = max([*known, *named], default=Version("0"))
    next_minor = Version(f"{newest.major}.{newest.minor + 1}.0")
    candidates = {*known, *named, next_minor}
    allowed = [each for each in candidates if all(demand.allows(each) for demand in demands)]
    if not allowed:
        problem = "lines conflict over" if len(demands) > 1 else "no known release fits"
        raise _refusal(f"{problem} the version of {title}", demands)
    if len({minor(str(version)) for version in allowed}) > 1:
        problem = "is a range over several minors" if named else "has no version"
        raise _refusal(f"{title} {problem}; pin one, or give a lock or an environment", demands)
    pinned = (str(Version(demand.exact)) for demand in demands if demand.exact)
    best = str(max([version for version in allowed if version in known] or allowed))
    version = next(pinned, best)
    return f"{version}.0" if title != "Python" and version.count(".") == 1 and known else version


def _named_versions(demand: Demand) -> list[Version]:
    texts = (clause.version.removesuffix(".*") for each in demand.alternatives for clause in each)
    try:
        return [Version(Version(text).public) for text in texts]
    except InvalidVersion:
        raise BadInput(f"{demand.line}: that is not a version") from None


def _known(package: str, stacks: Sequence[Stack]) -> list[Version]:
    """The matrix's releases of a package, and the earlier patches of each."""
    if package == "tensorflow":
        texts = {stack.request.tensorflow for stack in stacks}
    else:
        texts = {pin.version for stack in stacks if (pin := stack.lock.pins.get(package))}
    releases = map(Version, texts)
    return [
        Version(f"{v.major}.{v.minor}.{patch}") for v in releases for patch in range(v.micro + 1)
    ]


def _refusal(problem: str, demands: Iterable[Demand]) -> BadInput:
    lines = list(dict.fromkeys(str(demand.line) for demand in demands))
    return BadInput("\n  ".join([f"{problem}:", *lines[:10]]))
