"""One issue: its `issue.toml` and its scripts."""

import difflib
import re
from functools import cached_property
from pathlib import Path
from typing import Annotated, Literal, get_args

import msgspec

from tfrepro.catalogue.applies import Applies
from tfrepro.catalogue.rewrite import Rewrite
from tfrepro.catalogue.script import Script
from tfrepro.catalogue.symptom import Kind, Symptom
from tfrepro.catalogue.trigger import Trigger
from tfrepro.documents import read_toml
from tfrepro.errors import BadInput
from tfrepro.running.outcome import Limits
from tfrepro.stacks.stack import Stack
from tfrepro.storage import fingerprint

Nature = Literal["library-bug", "intended-change", "usage-trap"]
Area = Literal[
    "graph",
    "keras-api",
    "optimizers",
    "training",
    "layers",
    "saving",
    "data",
    "numerics",
    "tflite",
    "dependencies",
    "process",
    "gpu",
]
SLUG = re.compile(r"[a-z0-9]+(-[a-z0-9]+)*")

_Text = Annotated[str, msgspec.Meta(min_length=1)]
_SCRIPT_NAME = re.compile(r"repro|fixed|make|advice_\w+")


class _IssueFile(msgspec.Struct, kw_only=True, forbid_unknown_fields=True):
    title: _Text
    nature: Nature
    area: Area
    sources: list[Annotated[str, msgspec.Meta(pattern=r"^https?://\S+$")]]
    reported: _Text
    reported_on: str | None = None
    found_by: Literal["report", "sweep"] = "report"
    cause: _Text
    fix: _Text
    related: list[str] = []
    symptoms: Annotated[list[Symptom], msgspec.Meta(min_length=1)]
    applies: Applies | None = None
    scripts: dict[str, Script] = {}
    limits: Limits = Limits()
    constants: dict[str, tuple[int, int]] = {}
    triggers: list[Trigger] = []
    clues: list[Trigger] = []
    """For an issue without triggers: code that meets none of these cannot meet the issue."""
    rewrites: list[Rewrite] = []
    dependency: str | None = None
    """A package whose version in a stack's lock decides the outcome."""


class Issue(_IssueFile, kw_only=True, dict=True):
    """As read, `scripts` has an entry for every script in the folder, and for no other."""

    slug: str
    folder: Path

    @property
    def kinds(self) -> list[Kind]:
        """Silent ones first."""
        return [kind for kind in get_args(Kind) if any(s.kind == kind for s in self.symptoms)]

    @property
    def advice(self) -> list[str]:
        return [name for name in self.scripts if name.startswith("advice_")]

    def applies_to(self, stack: Stack) -> bool:
        return self.applies is None or self.applies.to(stack)

    def symptom(self, name: str) -> Symptom | None:
        return next((symptom for symptom in self.symptoms if symptom.name == name), None)

    def path(self, script: str) -> Path:
        return self.folder / f"{script}.py"

    @cached_property
    def code(self) -> dict[str, bytes]:
        return {name: self.path(name).read_bytes() for name in self.scripts}

    def text(self, script: str) -> str:
        return self.code[script].decode("utf-8-sig", errors="replace")

    @cached_property
    def fingerprint(self) -> str:
        """Covers the very bytes of all that a cell depends on, and no prose. It is quick."""
        settings = (
            [(s.name, s.kind, s.type, s.pattern) for s in self.symptoms],
            [(name, script.pins, script.on) for name, script in self.scripts.items()],
            self.limits,
        )
        code = (source.replace(b"\r\n", b"\n") for source in self.code.values())
        return fingerprint(msgspec.json.encode(settings), *code)

    def diff(self) -> str:
        """The fix: what changes in the script, and in where it runs."""

        def lines(name: str) -> list[str]:
            script = self.scripts[name]
            setting = [f"# pip install {pin}" for pin in script.pins]
            setting += [f"# on {script.on}"] if script.on else []
            return setting + self.text(name).splitlines()

        changes = difflib.unified_diff(
            lines("repro"), lines("fixed"), "repro.py", "fixed.py", lineterm=""
        )
        return "\n".join(changes)


def read_issue(folder: Path) -> Issue:
    path = folder / "issue.toml"
    if not SLUG.fullmatch(folder.name):
        raise BadInput(f"{folder}: a slug is lower-case words and digits joined by hyphens")
    file = read_toml(path, _IssueFile)
    names = sorted(script.stem for script in folder.glob("*.py"))
    if problem := _problem(file, names):
        raise BadInput(f"{path}: {problem}")
    file.scripts = {name: file.scripts.get(name, Script()) for name in names}
    return Issue(slug=folder.name, folder=folder, **msgspec.structs.asdict(file))


def _problem(file: _IssueFile, names: list[str]) -> str | None:
    for name in ("repro", "fixed", *file.scripts):
        if name not in names:
            return f"there is no {name}.py beside it"
    for name in names:
        script = file.scripts.get(name, Script())
        if not _SCRIPT_NAME.fullmatch(name):
            return f"{name}.py is none of repro.py, fixed.py, make.py and advice_<name>.py"
        if name.startswith("advice_") and not script.summary:
            return f"`scripts.{name}.summary` must say what the advice is"
        if name == "make" and not script.on:
            return "`scripts.make.on` must name the stack that writes the files"
        if name == "repro" and script.on:
            return "`scripts.repro.on` is not allowed: the repro runs on the cell's own stack"
    if len({symptom.name for symptom in file.symptoms}) < len(file.symptoms):
        return "two `symptoms` have the same `name`"
    for number, rewrite in enumerate(file.rewrites):
        if rewrite.problem:
            return f"`rewrites[{number}]`: {rewrite.problem}"
    for name, (low, high) in file.constants.items():
        if not name.isupper() or low > high:
            return f"`constants.{name}` must be an upper-case name with a range [low, high]"
    return None
