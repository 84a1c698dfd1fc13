"""What the table says of one package on a move's target. Nothing here does I/O."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, get_args

from packaging.requirements import Requirement
from packaging.version import Version

from tfrepro.catalogue.symptom import Kind
from tfrepro.companions.table import FULL_WHEEL, Cell, Package, Stage, Table, Try
from tfrepro.prose import shortened
from tfrepro.stacks.releases import minor_name
from tfrepro.stacks.stack import Stack

Action = Literal[
    "keep", "upgrade", "downgrade", "install", "needs-tf-keras", "none-works", "not-measured"
]
Named = Mapping[str, str]
"""The user's packages, each with its version if that is pinned."""
_PROBLEM_CHARACTERS = 200


class End(NamedTuple):
    """A package at one end of a move."""

    stack: Stack
    with_tf_keras: bool = False
    """Whether `tf.keras` is tf-keras for this code."""
    version: str = ""
    """Empty where the user has not said which."""


@dataclass(frozen=True)
class Advice:
    """It has all that an answer says of an issue, so that a break is a finding like any other."""

    package: Package
    action: Action
    fix: str
    yours: str = ""
    version: str = ""
    """The release to use."""
    problem: str = ""
    """How the user's release, or else the best one, fails."""
    fails_at: Stage | None = None
    """Set only if the record shows that this move breaks the package."""
    column: str = ""
    newest_tensorflow: str = ""
    sources: tuple[str, ...] = ()
    cause = "The table of companion packages has installed and tried it."

    @property
    def slug(self) -> str:
        return self.package.slug

    @property
    def kinds(self) -> list[Kind]:
        return ["error"]

    @property
    def title(self) -> str:
        return f"{self.package.name} {self.yours}".strip() + " does not work on the target"

    def diff(self) -> str:
        return ""


def advise(
    table: Table, package: Package, source: End, target: End, reach: Stage, named: Named
) -> Advice:
    """`reach` is how far the code goes with the package."""
    advice = _on(table, package, target, reach, named)
    before = _on(table, package, source, reach, named)
    if advice.fails_at and before.fails_at == advice.fails_at:
        return replace(advice, fails_at=None, fix=f"{advice.fix} It fails on the source too.")
    return advice


def _on(table: Table, package: Package, end: End, reach: Stage, named: Named) -> Advice:
    stack, yours = end.stack, end.version
    release = stack.release_of("tensorflow")
    column = table.column(release, tf_keras=end.with_tf_keras)
    cell = column and table.cell(package, column)
    if not column or not cell:
        why = f"Not measured on TensorFlow {minor_name(stack.request.tensorflow)}."
        return Advice(package, "not-measured", why, yours)
    if yours and Version(yours) > Version(cell.newest.version):
        why = f"Not measured: the table ends with {cell.newest.version}."
        return Advice(package, "not-measured", why, yours)

    def serves(tried: Try) -> bool:
        return not tried.failed_at or (tried.failed_at == "use" and reach == "import")

    own = cell.speaking_for(yours) if yours else None
    best = next(filter(serves, cell.tries), None)
    if not best:
        failed: Try | None = cell.furthest
        advice = _without_a_release(table, package, release, end.with_tf_keras)
    elif own and serves(own):
        lacking = [each for each in own.needs if not _is_met(Requirement(each), named)]
        bare = (each for each in cell.tries if each.version == own.version and not each.needs)
        failed = next(bare, None) if lacking else None
        advice = Advice(package, "keep", f"Keep it{_company(own)}.", version=yours)
    else:
        failed, advice = own, _change(package, yours, best, is_tried=bool(own))
    advice = replace(advice, yours=yours, column=column.id)
    chosen = own if own and serves(own) else best
    if chosen and "tf-keras" not in named and any("tf-keras" in each for each in chosen.needs):
        advice = replace(advice, action="needs-tf-keras")
    if reach == "import" and not cell.works and best:
        said = f"It cannot {package.use}, which this code does not seem to do."
        advice = replace(advice, fix=f"{advice.fix} {said}")
    if differences := _differences(stack, column):
        advice = replace(advice, fix=f"{advice.fix} Measured with {' and '.join(differences)}.")
    if not failed or not failed.failed_at:
        return advice
    # Another Python has other wheels, and another Keras allows other releases.
    is_sure = not differences or (not best and failed.failed_at != "install")
    is_reached = get_args(Stage).index(failed.failed_at) <= get_args(Stage).index(reach)
    fails_at = failed.failed_at if is_sure and is_reached else None
    return replace(advice, problem=describe(package, failed), fails_at=fails_at)


def describe(package: Package, tried: Try) -> str:
    """Such as `0.23.0 does not import: ModuleNotFoundError: ...`."""
    what = f"cannot {package.use}" if tried.failed_at == "use" else f"does not {tried.failed_at}"
    return f"{tried.version} {what}: {shortened(tried.problem, _PROBLEM_CHARACTERS)}"


def _change(package: Package, yours: str, best: Try, is_tried: bool) -> Advice:
    action: Action = "install"
    if yours:
        action = "upgrade" if Version(yours) < Version(best.version) else "downgrade"
    verb = {"install": "Use", "upgrade": "Upgrade to", "downgrade": "Go back to"}[action]
    untried = f" {yours} was not tried there." if yours and not is_tried else ""
    fix = f"{verb} {best.version}{_company(best)}.{untried}"
    return Advice(package, action, fix, version=best.version)


def _without_a_release(
    table: Table, package: Package, release: tuple[int, ...], with_tf_keras: bool
) -> Advice:
    working: dict[Stack, Cell] = {s: cell for s, cell in table.row(package).items() if cell.works}
    legacy = None if with_tf_keras else table.column(release, tf_keras=True)
    if legacy and legacy in working and (works := working[legacy].works):
        fix = (
            f"It needs tf-keras. Use {works.version}{_company(works)}, add "
            f"tf-keras=={legacy.request.tf_keras}, and set TF_USE_LEGACY_KERAS=1."
        )
        return Advice(package, "needs-tf-keras", fix, version=works.version)
    # On one TensorFlow, Keras 3 is the better news.
    newest = max(
        working, key=lambda s: (s.release_of("tensorflow"), s.axis != "tf-keras"), default=None
    )
    if not newest or not (works := working[newest].works):
        return Advice(package, "none-works", "No release works on any stack of the table.")
    name = minor_name(newest.request.tensorflow)
    keras = {"tf-keras": " with tf-keras", "keras3": " with Keras 3"}.get(newest.flavour, "")
    fix = f"No release works. The newest TensorFlow that has one is {name}{keras}: {works.version}."
    return Advice(package, "none-works", fix, newest_tensorflow=name)


def _is_met(need: Requirement, named: Named) -> bool:
    if need.name == FULL_WHEEL:
        return True  # a package that needs it also installs it
    return need.name in named and (not named[need.name] or named[need.name] in need.specifier)


def _company(tried: Try) -> str:
    return f", with {' and '.join(pins)}" if (pins := (*tried.needs_in_words, *tried.moves)) else ""


def _differences(stack: Stack, column: Stack) -> list[str]:
    parts = {"python": "Python"} | ({"keras": "Keras"} if column.flavour == "keras3" else {})
    return [
        f"{title} {minor_name(column.version_of(name) or '0')}"
        for name, title in parts.items()
        if stack.release_of(name) != column.release_of(name)
    ]
