"""How an issue shows itself, and whether an outcome shows it."""

import re
from enum import IntEnum
from typing import Literal

import msgspec

from tfrepro.running.outcome import Outcome

Kind = Literal["wrong-result", "error", "crash", "hang"]


class Fit(IntEnum):
    """How well a failure fits a symptom, best first."""

    EXACT = 0
    NO_PLACE = 1
    NO_TYPE = 2
    OTHER_TYPE = 3
    CUT_SHORT = 4
    SIMILAR = 5
    OTHER_PLACE = 6
    SAME_SIGNAL = 7
    TWIN = 8


class Symptom(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    name: str
    kind: Kind
    summary: str
    type: str = ""
    pattern: str = ""
    within: str = ""
    """What a traceback's frames must match, if the message has unrelated causes too."""

    def __post_init__(self) -> None:
        if self.kind in ("error", "crash") and not self.type:
            raise ValueError(f"a symptom of kind {self.kind} needs a `type`")
        if self.kind in ("wrong-result", "hang") and self.type:
            raise ValueError(f"a symptom of kind {self.kind} takes no `type`")
        if self.kind == "hang" and self.pattern:
            raise ValueError("a symptom of kind hang takes no `pattern`")
        for name, expression in (("pattern", self.pattern), ("within", self.within)):
            try:
                re.compile(expression)
            except re.error as error:
                raise ValueError(f"`{name}` is not a regular expression: {error}") from None
        needs_pattern = self.kind in ("error", "wrong-result") and not self.has_no_message
        if needs_pattern and re.search(self.pattern, ""):
            raise ValueError("`pattern` is missing or matches any message")

    @property
    def has_no_message(self) -> bool:
        """Such an error is known by its type and its traceback alone."""
        return self.kind == "error" and not self.pattern and bool(self.within)

    @property
    def types(self) -> list[str]:
        return ["AssertionError"] if self.kind == "wrong-result" else self.type.split("|")

    def fit(
        self, type: str, message: str, frames: str, pattern: re.Pattern[str] | None = None
    ) -> Fit | None:
        """The one test of a failure. `frames` is its traceback, or empty if there is none.

        `pattern` stands in for the symptom's own, where the text may have been damaged.
        """
        if self.has_no_message and (message.strip() or type not in self.types):
            return None
        if not re.search(pattern or self.pattern, " ".join(message.split())):
            return None
        if not type and self.kind != "crash":
            return Fit.NO_TYPE
        if type and type not in self.types:
            return Fit.OTHER_TYPE
        if re.search(self.within, frames or message):
            return Fit.EXACT
        return Fit.OTHER_PLACE if frames else Fit.NO_PLACE

    def matches(self, outcome: Outcome) -> bool:
        """A recorded outcome has no frames: it is the repro's own, whose place is known."""
        if self.kind == "hang":
            return outcome.status == "timed-out"
        return outcome.status == ("crashed" if self.kind == "crash" else "raised") and any(
            self.fit(link.type, link.message, outcome.frames) in (Fit.EXACT, Fit.NO_PLACE)
            for link in outcome.links
            if link.type in self.types
        )
