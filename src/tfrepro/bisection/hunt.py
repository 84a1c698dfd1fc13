"""A whole bisection: the ends, TensorFlow's releases, the package, and that package's releases."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from packaging.version import Version

from tfrepro.bisection import mixes
from tfrepro.bisection.oracle import Oracle, OutOfTime, Step
from tfrepro.bisection.releases import Way, strictly_between
from tfrepro.bisection.search import Answer, Boundary, bisect, isolate
from tfrepro.compare.differences import Difference
from tfrepro.errors import BadInput, CouldNotTest
from tfrepro.locking import index
from tfrepro.stacks.stack import PARTS, Stack
from tfrepro.trials.wording import remedy, summary

_NAMES_SHOWN = 4


@dataclass
class Finding:
    """Filled in as the hunt goes, so that one that is cut short still says what it learnt."""

    failure: Step | None = None
    releases: Boundary[str] | None = None
    """TensorFlow's releases around the change. None where both ends have the same."""
    package: str | None = None
    versions: Boundary[str | None] | None = None
    """The package's. None for one of them means that it is not installed."""
    inseparable: dict[str, tuple[str | None, str | None]] = field(default_factory=dict)
    """Packages that could not be moved without it, with their good and bad versions."""
    problem: str = ""
    """Why the hunt ended early."""
    both_pass: bool = False
    difference: Difference | None = None
    """The one that was followed, in place of a failure."""
    others: list[str] = field(default_factory=list)
    """The names of the other differences between the ends."""

    @property
    def is_answer(self) -> bool:
        """A release of TensorFlow is an answer along with the packages that it dictates."""
        alone = self.package == "tensorflow" or not self.inseparable
        return bool(self.versions and not self.versions.between and alone and not self.problem)


def hunt(good: Stack, bad: Stack, oracle: Oracle) -> Finding:
    """The ends already have the job's extras."""
    if not any(mixes.Mixer(good, bad).changes):
        raise BadInput(f"--good and --bad have the same packages ({good}): nothing to bisect")
    finding = Finding()
    with suppress(OutOfTime):
        _check_ends(good, bad, oracle, finding)
    if not (finding.problem or oracle.out_of_time):
        try:
            _blame(mixes.Mixer(*_adjacent(good, bad, oracle, finding)), oracle, finding)
            _confirm(oracle, finding)
        except CouldNotTest as error:  # the index, which lists the releases
            finding.problem = f"The search stopped: {error}"
    if oracle.out_of_time:
        finding.problem = "The time budget is spent. Run the same command again to go on."
    return finding


def _confirm(oracle: Oracle, finding: Finding) -> None:
    """One lucky pass sends a search the wrong way, so nothing is blamed on a single run."""
    blamed = finding.package, finding.versions
    finding.package = finding.versions = None
    with suppress(OutOfTime):
        if oracle.out_of_time or not (wavering := oracle.wavering()):
            finding.package, finding.versions = blamed
            return
        finding.releases, finding.inseparable = None, {}
        finding.problem = (
            f"The command is flaky, so nothing is blamed: {wavering}. "
            f"Try --repeat {max(5, 2 * oracle.repeat)}."
        )


def _check_ends(good: Stack, bad: Stack, oracle: Oracle, finding: Finding) -> None:
    at_bad = _tested(oracle.follow(f"--bad, {bad}", bad))
    at_good = _tested(oracle.step(f"--good, {good}", lambda: good))
    finding.failure = at_bad if at_bad.answer == "bad" else None
    match at_good.answer, at_bad.answer:
        case "good", "good":
            finding.both_pass = True
            finding.problem = (
                "Both ends pass, so there is nothing to find. For training that differs, use "
                "--compare. Any other wrong result must fail an assertion; for a failure that "
                "comes and goes, use --repeat."
            )
        case _, "good":
            finding.problem = (
                f"The bad end passes, and the good end fails ({summary(at_good.trial)}). "
                "Swap --good and --bad."
            )
        case _, "unknown":
            finding.problem = f"The bad end fails, but not as --match says: {summary(at_bad.trial)}"
        case "bad", _:
            finding.problem = "Both ends fail in the same way, so there is nothing to find."
        case "unknown", _:
            finding.problem = f"The good end must pass, but it fails: {summary(at_good.trial)}"
    if finding.problem and (advice := remedy(at_good.trial.outcome)):
        finding.problem += f" ({advice})"


def _tested(end: Step) -> Step:
    if end.trial.outcome.status == "not-run":
        raise CouldNotTest(f"could not test {end.what}: {end.trial.outcome.message}")
    return end


def _adjacent(good: Stack, bad: Stack, oracle: Oracle, finding: Finding) -> tuple[Stack, Stack]:
    """The matrix's releases are searched first: they are locked already, and often built."""
    ends = good.request.tensorflow, bad.request.tensorflow
    if Version(ends[0]) == Version(ends[1]):
        return good, bad
    way = Way(good, bad, oracle.workspace.stacks, oracle.job.extras)
    stacks = dict(zip(ends, (good, bad), strict=True))
    answers: dict[str, Answer] = {}

    def make(release: str) -> Stack:
        stacks[release] = way.stack(release)
        return stacks[release]

    def ask(release: str) -> Answer:
        if release not in answers:
            answers[release] = oracle.ask(f"TensorFlow {release}", lambda: make(release))
        return answers[release]

    def narrow(ends: tuple[str, str], releases: Sequence[Version]) -> tuple[str, str]:
        finding.releases = bisect(ends[0], strictly_between(*ends, releases), ends[1], ask)
        return finding.releases.good, finding.releases.bad

    last_good, first_bad = narrow(narrow(ends, way.in_matrix), index.releases("tensorflow"))
    return stacks[last_good], stacks[first_bad]


def _blame(mixer: mixes.Mixer, oracle: Oracle, finding: Finding) -> None:
    def ask(what: str, make: Callable[[], Stack]) -> Answer:
        return oracle.ask(what, make, throwaway=True)

    blame = isolate(mixer.changes, lambda moved: ask(_name(mixer, moved), lambda: mixer.mix(moved)))
    if oracle.out_of_time:
        return
    likeliest = (name for name in ("tensorflow", "keras") if name in blame.suspects)
    package = finding.package = next(likeliest, blame.suspects[0])
    ends = {n: mixer.versions(n) for n in blame.suspects}
    good, bad = ends.pop(package)
    finding.inseparable = ends
    if package == "tensorflow":
        finding.versions = Boundary(good, bad, finding.releases.between if finding.releases else ())
        return

    between = mixer.releases_between(package)
    finding.versions = Boundary(good, bad, between)
    if not finding.inseparable:
        context = mixer.mix(blame.context)

        def ask_release(release: str | None) -> Answer:
            assert release
            return ask(
                f"{package} {release}", lambda: mixes.with_release(context, package, release)
            )

        finding.versions = bisect(good, between, bad, ask_release)


def _name(mixer: mixes.Mixer, moved: frozenset[str]) -> str:
    """A mix, as the nearer end and what it has from the other."""
    kept = {name for group in mixer.changes for name in group} - moved
    end, other, names = ("good", "bad", moved) if len(moved) <= len(kept) else ("bad", "good", kept)
    first = sorted(names, key=lambda name: (name not in PARTS, name))
    more = f" and {len(first) - _NAMES_SHOWN} more" if len(first) > _NAMES_SHOWN else ""
    return f"the {end} end with the {other} end's {', '.join(first[:_NAMES_SHOWN])}{more}"
