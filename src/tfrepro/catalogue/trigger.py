"""The source patterns that show that code touches an issue. See docs/triggers.md."""

import re
from typing import Annotated, Literal

import msgspec

from tfrepro.analysis import names


class Argument(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A condition on one argument. With neither `name` nor `at`, any argument may meet it."""

    name: str = ""
    at: Annotated[int, msgspec.Meta(ge=0)] | None = None
    absent: bool = False
    value: str = ""
    text: str = ""
    not_ending: tuple[str, ...] = ()
    equals: float | None = None
    shared: bool = False
    """With `value`: the one object goes to several receivers, by an earlier call or in a loop."""
    but_not: "Trigger | None" = None
    """A call that must not be what made it."""

    def __post_init__(self) -> None:
        names.check(self.value)
        tests = sum(
            map(
                bool, (self.absent, self.value, self.text, self.not_ending, self.equals is not None)
            )
        )
        if tests > 1:
            raise ValueError(
                "an argument takes one of `absent`, `value`, `text`, `not_ending` and `equals`"
            )
        if self.shared and not self.value:
            raise ValueError("`shared` goes with `value`")
        if not self.name and self.at is None and (self.absent or not tests):
            raise ValueError("this argument needs a `name` or an `at`")
        try:
            re.compile(self.text)
        except re.error as error:
            raise ValueError(f"`text` is not a regular expression: {error}") from None

    @property
    def keywords(self) -> list[str]:
        return self.name.split("|") if self.name else []


class Trigger(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    use: str = ""
    call: str = ""
    assign: str = ""
    defines: str = ""
    returns: str = ""
    args: tuple[Argument, ...] = ()
    result_used: bool = False
    tested: bool = False
    inside: "Trigger | None" = None
    outside: "Trigger | None" = None
    gone: Literal["", "removed", "moved"] = ""
    """For `use`: only what the census finds missing on the target. `moved` needs a replacement."""
    after: "Trigger | None" = None
    on_other: bool = False
    """With `after`: the arguments of the two end in different names."""
    needs: "tuple[Trigger, ...]" = ()
    unless: "tuple[Trigger, ...]" = ()
    symptom: str = ""
    """The only phase of the issue that this code meets. Empty for all."""

    def __post_init__(self) -> None:
        if sum(map(bool, (self.use, self.call, self.assign, self.defines, self.returns))) != 1:
            raise ValueError(
                "a trigger takes exactly one of `use`, `call`, `assign`, `defines` and `returns`"
            )
        if not all(each.defines for each in (self.inside, self.outside) if each):
            raise ValueError("`inside` and `outside` take a trigger with `defines`")
        if self.on_other and not self.after:
            raise ValueError("`on_other` goes with `after`")
        if self.args and self.use:
            raise ValueError("`use` takes no `args`")
        if self.gone and (not self.use or self.after or self.needs or self.unless):
            raise ValueError("`gone` goes with `use` alone")
        names.check(self.subject)

    @property
    def subject(self) -> str:
        return self.use or self.call or self.assign or self.defines or self.returns
