"""A finding as the draft of an issue, in a catalogue that `tfrepro matrix` can run."""

import re
import textwrap
from pathlib import Path

import tomlkit

from tfrepro.catalogue.issue import Area
from tfrepro.record.ranges import Range
from tfrepro.storage import fingerprint
from tfrepro.sweep.case import WAYS
from tfrepro.sweep.differences import Difference, difference, reference
from tfrepro.sweep.observing import remembered
from tfrepro.sweep.plan import can_sweep
from tfrepro.sweep.scripts import probes_for
from tfrepro.sweep.search import Finding
from tfrepro.workspace import Workspace

_AREAS: dict[str, Area] = {"layers": "layers", "optimizers": "optimizers", "Model": "training"}
_CHECK = """
tolerance = {absolute:.3g} + {of_largest:g} * np.abs(expected[np.isfinite(expected)]).max(initial=0)
same = got.shape == expected.shape and np.allclose(got, expected, {of_value:g}, tolerance, True)
"""


def write_draft(workspace: Workspace, catalogue: Path, finding: Finding) -> Path:
    """A draft that is there already may have been edited, and is left as it is."""
    found = finding.example
    case = found.case
    words = "-".join(re.findall("[a-z0-9]+", case.subject.rpartition(".")[2].lower()))
    slug = f"{words}-{found.what}-{fingerprint(case.source, found.old.id, found.new.id)[:6]}"
    folder = catalogue / "repros" / slug
    if folder.exists():
        return folder
    title = f"{case} gives another {found.what}"
    issue = {
        "title": f"{title} {WAYS[case.way]}" if case.way != "eager" else title,
        "nature": "library-bug",
        "area": _AREAS.get(case.subject.split(".")[1], "numerics"),
        "sources": [],
        "found_by": "sweep",
        "reported": f"The sweep saw it on {measured_range(workspace, finding)}",
        "cause": "TODO: read the source, and say which side the documented formula supports",
        "fix": "TODO: make fixed.py restore the expected numbers",
        "symptoms": [
            {
                "name": "differs",
                "kind": "wrong-result",
                "summary": f"In the {found.what}, {found.gap}.",
                "pattern": f"^{re.escape(f'{case.subject} {found.name}')}: expected",
            }
        ],
        "applies": {"when": [{"tensorflow": ">=1.15"}], "reason": "The probes run eagerly."},
    }
    folder.mkdir(parents=True)
    script = repro(found)
    for name, text in (
        ("repro.py", script),
        ("fixed.py", script),
        ("issue.toml", tomlkit.dumps(issue)),
    ):
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def measured_range(workspace: Workspace, finding: Finding) -> str:
    """Where the case departs from its reference, among the stacks that have been swept here."""
    found = finding.group.simplest
    case, holds = found.case, {}
    for stack in filter(can_sweep, workspace.stacks):
        base = found.old if case.way == "eager" else stack
        old, new = remembered(base, reference(case)), remembered(stack, case)
        if old and new and old.seen and new.seen:
            holds[stack.id] = bool(difference(case, base, stack, old, new))
    return str(Range.of(workspace.lines, holds)) or found.new.id


def repro(found: Difference) -> str:
    case, tolerance = found.case, found.tolerance
    mean = ".mean()" if found.what == "sample" else ""
    if case.way == "eager":
        values = found.expected.array
        text = ascii(values.tolist())
        text = text if values.dtype.kind == "U" else re.sub(r"(nan|inf)\b", r"np.\1", text)
        expected = f"np.array({text}){mean}  # as on {found.old.id}"
    else:
        expected = f"np.asarray({reference(case).source}[{found.name!r}]){mean}"
    check = "same = np.array_equal(got, expected)"
    if (
        "f" in (kinds := found.expected.array.dtype.kind + found.got.array.dtype.kind)
        or "c" in kinds
    ):
        check = _CHECK.format(**vars(tolerance)).strip()
    message = f"{case.subject} {found.name}: expected %s, got %s"
    body = f"""\
        start()
        expected = {expected}
        got = np.asarray({case.source}[{found.name!r}]){mean}
        """
    ending = f"assert same, {message!r} % (expected.ravel()[:8], got.ravel()[:8])"
    return f"{probes_for([case.source])}\n\n{textwrap.dedent(body)}{check}\n{ending}\n"
