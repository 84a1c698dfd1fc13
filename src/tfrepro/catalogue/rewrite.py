"""How to edit the code that meets a rule. See docs/rewrites.md."""

import ast
import re

import msgspec

from tfrepro.analysis import names
from tfrepro.catalogue.trigger import Trigger

PLACEHOLDER = re.compile(r"\$(\w+)")


class Doubt(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Why a rewrite could change a result, and so is shown but not applied."""

    because: str
    where: Trigger | None = None
    """The doubt holds only if some file that was read meets this."""
    target_has: str = ""
    """The doubt holds only on a target that has this name."""


class Literal(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """An edit inside the string that an argument is, or ends with."""

    argument: str
    pattern: str
    becomes: str
    every: bool = False
    """Whether each match is replaced, and not only the first."""


class Rewrite(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    # Where it fits.
    on: Trigger | None = None
    only: tuple[str, ...] | None = None
    source_has: str = ""
    source_lacks: str = ""
    target_has: str = ""
    doubts: tuple[Doubt, ...] = ()

    # What it does to the name.
    census: bool = False
    name: str = ""
    words: dict[str, str] = {}
    method: str = ""
    receiver: str = ""

    # To the arguments.
    keywords: dict[str, str] = {}
    name_from: int | None = None
    drop: tuple[str, ...] = ()
    set: dict[str, str] = {}
    default: dict[str, str] = {}
    strings: dict[str, str] = {}
    literal: Literal | None = None

    # To the code around it.
    wrap: str = ""
    before: str = ""
    after: str = ""
    first_layer: str = ""
    setup: str = ""
    imports: dict[str, str] = {}

    def __post_init__(self) -> None:
        if not (self.edits_arguments or self._edits_the_rest):
            raise ValueError("a rewrite must change something")
        for name in (self.source_has, self.source_lacks, self.target_has):
            names.check(name)

    @property
    def edits_arguments(self) -> bool:
        parts = (self.keywords, self.drop, self.set, self.default, self.strings, self.literal)
        return any(parts) or self.name_from is not None

    @property
    def _edits_the_rest(self) -> bool:
        return bool(self.census or self.name or self.method or self.imports or self._code)

    @property
    def _code(self) -> list[str]:
        given = (self.receiver, self.wrap, self.before, self.after, self.first_layer, self.setup)
        arguments = (*self.set.values(), *self.default.values(), *self.strings.values())
        return [each for each in (*given, *arguments) if each]

    @property
    def problem(self) -> str:
        """What is wrong with its code or its pattern. Empty if nothing is."""
        try:
            re.compile(self.literal.pattern if self.literal else "")
            for template in self._code:
                ast.parse(PLACEHOLDER.sub(r"_\1", template).replace("<keras>", "keras"))
        except SyntaxError as error:
            return f"{(error.text or '').strip()!r} is not Python: {error.msg}"
        except re.error as error:
            return f"`literal.pattern` is not a regular expression: {error}"
        return ""
