"""What one script did, and the limits that it ran under."""

from collections.abc import Callable
from typing import Annotated, Literal

import msgspec

Status = Literal["passed", "raised", "crashed", "timed-out", "over-limit", "not-run"]
_Positive = Annotated[float, msgspec.Meta(gt=0)]


class Limits(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    seconds: _Positive = 120
    stall_seconds: _Positive | None = None
    """Give up sooner on a script that has used no processor time for this long."""
    memory_mb: _Positive = 4000
    output_mb: _Positive = 10


class Link(msgspec.Struct, frozen=True):
    type: str
    message: str


class Outcome(msgspec.Struct, frozen=True, omit_defaults=True):
    status: Status
    type: str = ""
    """The exception's class, the signal's name, or the limit that was passed."""
    message: str = ""
    """The exception's text, a crashed script's last words, or why nothing ran."""
    chain: tuple[Link, ...] = ()
    """The first uncaught exception's causes, and then any later uncaught exceptions."""
    note: str = ""
    """What went wrong after the exception, such as a hang at exit."""
    frames: str = ""
    """The tracebacks, by which a symptom's `within` is judged. They are never recorded or shown."""

    @property
    def links(self) -> tuple[Link, ...]:
        return (Link(self.type, self.message), *self.chain)

    def reworded(self, change: Callable[[str], str]) -> "Outcome":
        """With every message changed, those of the chain too."""
        chain = tuple(Link(link.type, change(link.message)) for link in self.chain)
        return msgspec.structs.replace(
            self, message=change(self.message), chain=chain, frames=change(self.frames)
        )

    def __str__(self) -> str:
        label = self.type if self.status == "raised" else f"{self.status} {self.type}".strip()
        text = f"{label}: {' '.join(self.message.split())}" if self.message else label
        return f"{text} ({self.note})" if self.note else text


def as_json(outcome: Outcome) -> dict[str, object]:
    """An outcome in JSON output, where `type` and `message` are always present."""
    return {"type": None, "message": None, **msgspec.to_builtins(without_frames(outcome))}


def without_frames(outcome: Outcome) -> Outcome:
    return msgspec.structs.replace(outcome, frames="")
