"""A break in words, with all that an answer says of an issue."""

from dataclasses import dataclass
from functools import cached_property

from tfrepro.catalogue.symptom import Kind, Symptom
from tfrepro.census.breaks import Break, What

_TYPES: dict[What, str] = {
    "missing": "AttributeError",
    "import": "ImportError",
    "member": "AttributeError",
    "raises": "ImportError|AttributeError|NotImplementedError",
    "refused": "TypeError|ValueError",
    "required": "TypeError",
    "moved": "TypeError",
    "string": "ValueError",
}
HEADINGS: dict[What, str] = {
    "missing": "Names that the target lacks",
    "import": "Imports that fail on the target",
    "member": "Methods and attributes that the target lacks",
    "raises": "Names that raise when they are used",
    "refused": "Keywords that the target refuses",
    "ignored": "Keywords that the target ignores",
    "required": "Parameters that the target requires",
    "moved": "Arguments whose position has another meaning",
    "default": "Defaults that change",
    "string": "Strings that the target does not know",
}


@dataclass(frozen=True)
class ApiRule:
    broken: Break
    sources: tuple[str, ...] = ()
    cause = "The census of the API ran this on both stacks, and they differ."

    @cached_property
    def slug(self) -> str:
        return self.broken.slug

    @property
    def kinds(self) -> list[Kind]:
        what = self.broken.what
        silent = what not in _TYPES or (what == "moved" and self.broken.after)
        return ["wrong-result" if silent else "error"]

    @property
    def symptom(self) -> Symptom:
        kind = self.kinds[0]
        types = _TYPES[self.broken.what] if kind == "error" else ""
        return Symptom(name=self.broken.what, kind=kind, summary="", type=types, pattern=".")

    @property
    def title(self) -> str:
        name, what, detail, _, before, after = self.broken
        name = f"`{_short(name)}`"
        now_means = f"is `{after}`" if after else "is one too many"
        return {
            "missing": f"{name} is missing",
            "import": f"{name} cannot be imported",
            "member": f"{name} has no `{detail}`",
            "raises": f"{name} raises {after.rstrip('.')}",
            "refused": f"{name} refuses `{detail}=`",
            "ignored": f"{name} ignores `{detail}=`",
            "required": f"{name} requires `{detail}`",
            "moved": f"Argument {before} of {name} was `{detail}`, and {now_means}",
            "default": f"The default `{detail}` of {name} goes from {before} to {after}",
            "string": f'{name} does not know `"{detail}"`',
        }[what]

    @property
    def fix(self) -> str:
        _, what, detail, replacement, _, _ = self.broken
        if what == "required":
            return f"Pass `{detail}`."
        if not replacement:
            return "No replacement is known."
        if what in ("default", "moved", "refused", "ignored"):
            return f"Pass `{replacement}{'=' * ('=' not in replacement)}`."
        if what == "missing" and replacement == self.broken.name:
            return "It is no attribute there: take it with `from ... import`."
        if replacement == self.broken.name:
            return f"It is no module there: reach `{_short(replacement)}` as an attribute."
        return f"Use `{_short(replacement)}`."

    def diff(self) -> str:
        return ""


def _short(name: str) -> str:
    root, dot, rest = name.replace("()", "").partition(".")
    return {"tensorflow": "tf", "numpy": "np"}.get(root, root) + dot + rest
