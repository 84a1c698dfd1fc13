"""The gate's answer, which every format shows in its own way."""

from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from tfrepro.analysis.source import Place
from tfrepro.analysis.uses import Span
from tfrepro.census.breaks import Break, What
from tfrepro.census.rule import ApiRule
from tfrepro.companions.advice import Advice
from tfrepro.errors import Exit, overall
from tfrepro.rules.hits import Hit
from tfrepro.rules.judge import Effect, Move
from tfrepro.rules.rewrites.edits import Edit
from tfrepro.rules.side import Side
from tfrepro.rules.touches import Coverage

if TYPE_CHECKING:
    from tfrepro.trials.comparison import Comparison

Section = Literal[
    "findings",
    "unknown",
    "accepted",
    "guarded",
    "unseen",
    "uncalled",
    "inexpressible",
    "conditional",
    "fixed",
]
"""`guarded` is what the code allows for, and `unseen` is what source cannot reveal. `uncalled` is
in a dependency's code that may never run."""

_KINDS = ("wrong-result", "crash", "hang", "error")


@dataclass(frozen=True)
class Item(Effect):
    """What the move does to one issue, at one place in the code if there is code."""

    place: Place | None = None
    span: Span | None = None
    code: str = ""
    broken: Break | None = None
    """What the census says of this place."""
    check: str = ""
    """The command that would check what source cannot reveal."""
    file: Path | None = None
    edit: Edit | None = None
    dependency: str = ""
    """The installed package that the place is in."""

    def at(self, hit: Hit) -> "Item":
        own = ("place", "span", "code", "broken", "file", "edit")
        return replace(self, **{name: getattr(hit, name) for name in own})

    @property
    def from_census(self) -> bool:
        return isinstance(self.issue, ApiRule)

    @property
    def is_own(self) -> bool:
        """Whether the user's code is what must change, and not one of its packages."""
        return not self.dependency and not isinstance(self.issue, Advice)

    @property
    def order(self) -> tuple[object, ...]:
        """Silent ones first."""
        return _KINDS.index(self.kind), not self.was_silent, *self.topic, self.place or ()

    @property
    def topic(self) -> tuple[str, ...]:
        symptom = self.symptom.name if self.symptom else ""
        return self.issue.slug, self.issue.title, self.change, symptom, self.note, self.dependency


@dataclass
class Report:
    move: Move
    files: int | None = None
    """How many were looked at. None if no path was given."""
    items: dict[Section, list[Item]] = field(default_factory=dict)
    unread: list[tuple[str, str]] = field(default_factory=list)
    coverage: Coverage | None = None
    """None without code, or without a census of both stacks."""
    traced: int | None = None
    """How many distinct calls a run of the command has shown."""
    lacks_tf_keras: str = ""
    """A place that needs tf-keras, which the target does not have."""
    packages: list[Advice] = field(default_factory=list)
    unmeasured: list[str] = field(default_factory=list)
    """The project's packages that the companion table lacks."""
    dependencies: list[str] = field(default_factory=list)
    """The installed packages whose code was read."""
    command: "Comparison | None" = None
    applied: list[Item] | None = None
    """With `--fix`, the findings whose edits were written, at the places where they were found."""

    @property
    def before(self) -> Side:
        return self.move.before

    @property
    def after(self) -> Side:
        return self.move.after

    def __getitem__(self, section: Section) -> list[Item]:
        return sorted(self.items.get(section, ()), key=lambda item: item.order)

    def groups(self, section: Section) -> list[list[Item]]:
        """The items that differ only in their place, together."""
        return [list(group) for _, group in groupby(self[section], lambda item: item.topic)]

    def findings(self, silent: bool) -> tuple[list[list[Item]], dict[What, list[list[Item]]]]:
        """In the user's own code: the catalogue's groups, and the census's by what is wrong."""
        known, counted = [], dict[What, list[list[Item]]]()
        for group in self.groups("findings"):
            item = group[0]
            if item.is_own and (item.kind == "wrong-result") == silent:
                if item.from_census and item.broken:
                    counted.setdefault(item.broken.what, []).append(group)
                else:
                    known.append(group)
        return known, {what: sorted(each, key=len, reverse=True) for what, each in counted.items()}

    @property
    def in_dependencies(self) -> list[list[Item]]:
        groups = (group for group in self.groups("findings") if group[0].dependency)
        return sorted(groups, key=lambda group: group[0].dependency)

    def of_package(self, advice: Advice) -> list[Item]:
        return [item for item in self["findings"] if item.issue == advice]

    @property
    def gaps(self) -> list[str]:
        """Why no verdict can be PASS, in sentences."""
        found = [f"No stand-in has {gap}." for gap in self.move.gaps]
        if self.files is not None and not (found or self.move.same_stack):
            lacking = (side.stack for side in (self.before, self.after) if side.lacks_census)
            found += [f"The census of the API lacks {each.id}: add --measure." for each in lacking]
        if self.lacks_tf_keras:
            found.append(
                f"{self.lacks_tf_keras} needs tf-keras, which the target lacks: "
                "add it to the requirements, or add ,tf-keras==VERSION to the STACK."
            )
        return found

    @property
    def status(self) -> Exit:
        untested = self.items.get("unknown") or self.unread or self.gaps
        statuses = [self.command.status] if self.command else []
        statuses += [Exit.FINDINGS] if self.items.get("findings") else []
        return overall([*statuses, Exit.COULD_NOT_TEST if untested else Exit.OK])
