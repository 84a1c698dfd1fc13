"""Further packages for a stack, resolved under its pins and as of its date."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from tfrepro.errors import BadInput, CouldNotTest
from tfrepro.locking.origins import refuse_namesakes, require_configured
from tfrepro.locking.remembered import remembered
from tfrepro.locking.wanted import NOT_FOR_EVERY_STACK, TENSORFLOW_PARTS, wanted_by
from tfrepro.stacks.lock import Lock
from tfrepro.stacks.reading import TENSORFLOW_BUILDS, FileLine, Index, Reading, nearest_release
from tfrepro.stacks.stack import Stack

if TYPE_CHECKING:
    from tfrepro.stacks.files.demand import Demand


@dataclass(frozen=True)
class Extras:
    demanded: tuple[Requirement, ...] = ()
    """From --with. One that contradicts the stack's pins cannot be installed."""
    listed: tuple[Requirement, ...] = ()
    """From a project's files, which were written for one stack: the stack's own pins win."""
    elsewhere: Mapping[str, FileLine] = field(default_factory=dict)
    """The packages that those files take from a folder, a repository, an archive or conda."""
    indexes: tuple[Index, ...] = ()
    """Those that the files name."""
    constraints: tuple[Requirement, ...] = ()
    """From `-c` files. They limit what else is installed, and install nothing."""
    optional: tuple[Requirement, ...] = ()
    """What the other end of a comparison names without a pin. It is added where it can be."""

    def add_to(self, stack: Stack) -> Stack:
        """Raises CouldNotTest where the packages cannot be had for this stack."""
        stack = self._with_required(stack)
        optional = [each for each in self.optional if _name(each) not in stack.lock.pins]
        with suppress(CouldNotTest):
            return replace(self, demanded=(), listed=(*optional,))._with_required(stack)
        for each in optional:
            with suppress(CouldNotTest):
                stack = replace(self, demanded=(), listed=(each,))._with_required(stack)
        return stack

    def _with_required(self, stack: Stack) -> Stack:
        listed = [each for each in self.listed if not _is_decided(each, stack)]
        wanted = [each for each in (*self.demanded, *listed) if not _is_met(each, stack)]
        foreign = self.elsewhere.keys() - map(_name, self.demanded)
        refuse_namesakes(self.elsewhere, foreign & set(map(_name, listed)))
        if not wanted:
            return stack
        require_configured(self.indexes)
        # What a stack's file leaves open gives way to a version that is asked for here.
        movable = stack.unpinned if stack.unpinned.keys() & map(_name, wanted) else {}
        pins = [pin for pin in stack.lock.pins.values() if pin.name not in movable]
        constraints = [f"{pin.name}=={pin.version}" for pin in pins]
        constraints += [str(each) for each in self.constraints if not _is_decided(each, stack)]
        constraints.append(f"tensorflow=={stack.lock.tensorflow.version}")
        try:
            lines = [*map(str, wanted), *movable.values(), *(stack.request.pins if movable else ())]
            extended = with_missing(stack, lines, constraints, movable)
        except CouldNotTest as error:
            names = ", ".join(dict.fromkeys(each.name for each in wanted[:4]))
            names += ", ..." if len(wanted) > 4 else ""
            raise CouldNotTest(f"could not add {names} under the stack's pins: {error}") from None
        refuse_namesakes(self.elsewhere, foreign & (extended.lock.pins.keys() - stack.lock.pins))
        return extended

    def between(self, ends: Sequence[Reading], stacks: Sequence[Stack]) -> "Extras":
        """These and the project's own packages, in any version, for stacks that lack them.

        Its own are what one end's file pins beyond TensorFlow's needs, or else what both ends do.
        """
        deciding = [end for end in ends if end.lines] or ends
        own = (
            end.pins.keys() - nearest_release(end.versions.tensorflow, stacks).lock.pins
            for end in deciding
        )
        names = sorted(set.intersection(*own) - {"tf-keras"})
        unpinned = ({w.name for w in wanted_by(e).packages if not w.version} for e in deciding)
        optional = sorted(set.intersection(*unpinned) - {*names, "tf-keras", "keras"})
        theirs = {name: line for end in ends for name, line in end.elsewhere.items()}
        return replace(
            self,
            listed=(*self.listed, *map(Requirement, names)),
            optional=tuple(map(Requirement, optional)),
            elsewhere={**{n: theirs[n] for n in theirs.keys() - names}, **self.elsewhere},
            indexes=(*self.indexes, *(index for end in ends if names for index in end.indexes)),
        )

    def overruled(self, stack: Stack) -> list[str]:
        """The names of listed packages that the stack has in a version that the file excludes."""
        return [
            each.name
            for each in self.listed
            if _name(each) in stack.lock.pins
            and not each.marker  # it may be meant for another Python
            and _name(each) not in TENSORFLOW_PARTS
            and not each.specifier.contains(stack.lock.pins[_name(each)].version, prereleases=True)
        ]


def read_extras(requirements: Iterable[str], files: Sequence[str]) -> Extras:
    extras = Extras(tuple(map(_parse_requirement, requirements)))
    for file in files:
        extras = _with_file(extras, Path(file))
    return extras


def _with_file(extras: Extras, path: Path) -> Extras:
    from tfrepro.stacks.files.formats import read_demands  # only a file pays for the parsers

    demands, indexes = read_demands(path)
    asked = {each.package for each in demands if not each.optional and not each.constraint}
    listed, elsewhere = [], {}
    for demand in demands:
        if demand.package == "python" or demand.optional or demand.package not in asked:
            continue
        if not demand.on_index:
            elsewhere[demand.package] = demand.line
        refuse_namesakes(elsewhere, [""])  # a line that does not even say what it installs
        listed.append(_requirement(demand))
    limits = (each for each in demands if each.constraint and each.package not in asked)
    return Extras(
        extras.demanded,
        (*extras.listed, *listed),
        {**extras.elsewhere, **elsewhere},
        (*extras.indexes, *indexes),
        (*extras.constraints, *map(_requirement, limits)),
    )


def _requirement(demand: "Demand") -> Requirement:
    versions = f"=={demand.exact}" if demand.exact else demand.alternatives[-1]
    marker = f"; {demand.marker}" if demand.marker else ""
    try:
        return Requirement(f"{demand.name}[{demand.extras}]{versions}{marker}")
    except InvalidRequirement:
        raise BadInput(f"{demand.line}: that is not a requirement") from None


def _parse_requirement(text: str) -> Requirement:
    try:
        requirement = Requirement(text)
    except InvalidRequirement:
        requirement = None
    if text.endswith((".txt", ".in")):
        raise BadInput(f"--with {text}: give a requirements file to --requirements")
    if requirement is None or requirement.url:
        raise BadInput(f"--with {text}: name a package of the index, such as pandas or 'pandas<2'")
    if _name(requirement) in TENSORFLOW_BUILDS:
        raise BadInput(f"--with {text}: the stack decides which TensorFlow is installed")
    return requirement


def with_missing(
    stack: Stack,
    requirements: Iterable[str],
    constraints: Sequence[str],
    movable: Collection[str] = (),
) -> Stack:
    """The stack with those packages added that the requirements need and it has in no version.

    Those that are `movable` may also change their versions.
    """
    base, requirements = stack.lock, sorted(requirements)
    # An override would silently outrank a line that asks for another version.
    asked = {_name(each) for each in map(Requirement, requirements) if not _is_met(each, stack)}
    forced = (line for line in base.overrides if Requirement(line).name not in asked)
    overrides = (*stack.request.overrides, *forced)
    kept = [f"{name}=={base.pins[name].version}" for name in movable]

    def extended() -> Lock:
        # Slow to import, and a rerun does without.
        from tfrepro.locking.resolve import Attempt, resolve, without_namesakes

        # Releases of the stack's day were tested with its numpy. Newer ones are the last resort.
        days = [date.fromisoformat(base.as_of), None] if base.as_of else [None]
        attempts = [Attempt(requirements, day, constraints, overrides, kept, True) for day in days]
        found = resolve(base.python, attempts, lambda lock: without_namesakes(lock, base))
        present = {*base.pins, *TENSORFLOW_BUILDS} - {*movable}
        return base.with_pins(pin for pin in found.pins.values() if pin.name not in present)

    key = repr((str(base), requirements, constraints, overrides))
    return replace(stack, lock=remembered("extended", key, extended))


def _name(requirement: Requirement) -> str:
    return canonicalize_name(requirement.name)


def _is_decided(requirement: Requirement, stack: Stack) -> bool:
    name = _name(requirement)
    pinned = name in stack.lock.pins and name not in stack.unpinned
    return pinned or name in TENSORFLOW_PARTS or name.startswith(NOT_FOR_EVERY_STACK)


def _is_met(requirement: Requirement, stack: Stack) -> bool:
    pin = stack.lock.pins.get(_name(requirement))
    return bool(
        pin and not requirement.extras and requirement.specifier.contains(pin.version, True)
    )
