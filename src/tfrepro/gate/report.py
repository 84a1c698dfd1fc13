"""The gate's answer, which every format shows in its own way."""

from dataclasses import dataclass, field
from itertools import groupby
from typing import TYPE_CHECKING, Literal

from tfrepro.analysis.source import Place
from tfrepro.analysis.uses import Span
from tfrepro.errors import Exit, overall
from tfrepro.rules.judge import Effect, Move
from tfrepro.rules.side import Side

if TYPE_CHECKING:
    from tfrepro.trials.comparison import Comparison

Section = Literal[
    "findings", "unknown", "accepted", "guarded", "unseen", "inexpressible", "conditional", "fixed"
]
"""`guarded` is what the code allows for, and `unseen` is what source cannot reveal."""

_KINDS = ("wrong-result", "crash", "hang", "error")


@dataclass(frozen=True)
class Item(Effect):
    """What the move does to one issue, at one place in the code if there is code."""

    place: Place | None = None
    span: Span | None = None
    code: str = ""

    @property
    def order(self) -> tuple[object, ...]:
        """Silent ones first."""
        return _KINDS.index(self.kind), not self.was_silent, *self.topic, self.place or ()

    @property
    def topic(self) -> tuple[str, ...]:
        return self.issue.slug, self.change, self.symptom.name if self.symptom else "", self.note


@dataclass
class Report:
    move: Move
    files: int | None = None
    """How many were looked at. None if no path was given."""
    items: dict[Section, list[Item]] = field(default_factory=dict)
    unread: list[tuple[str, str]] = field(default_factory=list)
    lacks_tf_keras: str = ""
    """A place that needs tf-keras, which the target does not have."""
    command: "Comparison | None" = None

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

    @property
    def gaps(self) -> list[str]:
        """Why no verdict can be PASS, in sentences."""
        found = [f"No stand-in has {gap}." for gap in self.move.gaps]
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
