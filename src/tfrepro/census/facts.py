"""What one stack says of one name. Nothing here does I/O."""

import json
from functools import cache
from typing import Literal, NamedTuple

import msgspec

Keyword = Literal["taken", "ignored", "refused", "open"]
"""`open` is a keyword that a call was not seen to refuse."""


class Signature(NamedTuple):
    positional: list[str]
    defaults: dict[str, object]
    """By the name of each optional parameter. None where it is None, or no plain value."""
    required: list[str]
    takes_more_positions: bool
    takes_more_keywords: bool

    def has(self, name: str) -> bool:
        return name in self.defaults or name in self.required


class Fact(msgspec.Struct, frozen=True):
    how: str = ""
    """With `a` it is an attribute before anything more is imported, with `i` it is a module that
    can be imported, and with `f` only `from` its module gives it. Empty if it is missing."""
    signature: str = ""
    """As `units|use_bias=true|*|name=|**`. Empty if it has none."""
    keywords: str = ""
    """What calls showed beyond the signature, as `ignored:lr refused:decay,foo`."""
    raises: str = ""
    """The error of a name that exists, but cannot be used."""
    now: str = ""
    """For a missing name: the same object's other name, or a successor that was run."""
    successors: str = ""
    """For members that an instance lacks, as `reset_states>reset_state`. Each was run."""
    members: tuple[str, ...] = ()
    """A class's attributes, as words in several texts."""
    instance: tuple[str, ...] = ()
    """The same for a real instance. Empty if none was made."""

    @property
    def parameters(self) -> Signature | None:
        return _signature(self.signature) if self.signature else None

    def keyword(self, name: str) -> Keyword:
        signature = self.parameters
        if signature and signature.has(name):
            return "taken"
        state: Keyword
        for state in ("taken", "ignored", "refused", "open"):
            if name in self.tried(state):
                return state
        return "open" if not signature or signature.takes_more_keywords else "refused"

    def tried(self, state: Keyword) -> list[str]:
        groups = dict(group.split(":") for group in self.keywords.split())
        return groups[state].split(",") if state in groups else []

    def successor(self, member: str) -> str:
        return dict(pair.split(">") for pair in self.successors.split()).get(member, "")


MISSING = Fact()


def has_word(texts: tuple[str, ...], word: str) -> bool:
    return any(f" {word} " in f" {text} " for text in texts)


@cache
def _signature(text: str) -> Signature:
    parts = [part for part in text.split("|") if part]
    named = [part.partition("=") for part in parts if not part.startswith("*")]
    first_star = next((at for at, part in enumerate(parts) if part.startswith("*")), len(parts))
    return Signature(
        [name for name, _, _ in named[:first_star]],
        {name: json.loads(default or "null") for name, optional, default in named if optional},
        [name for name, optional, _ in named if not optional],
        "*args" in parts,
        "**" in parts,
    )
