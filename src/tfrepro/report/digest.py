"""What REPORT.md and the site both say about a whole record."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache, cached_property
from itertools import pairwise
from typing import NamedTuple

from tfrepro.catalogue.issue import Issue
from tfrepro.catalogue.symptom import Kind, Symptom
from tfrepro.record.cell import Cell
from tfrepro.record.kerases import other_keras
from tfrepro.record.profile import Profile
from tfrepro.report.bars import LOOKS, Look, Ruler, look, ruler
from tfrepro.rules.changes import UNKNOWN, Change, Standing, change, standing_on
from tfrepro.rules.side import Side
from tfrepro.stacks.lines import release_stack
from tfrepro.stacks.releases import minor_name
from tfrepro.stacks.spec import read
from tfrepro.stacks.stack import Stack
from tfrepro.workspace import Workspace

KINDS: dict[Kind, str] = {
    "wrong-result": "silent wrong result",
    "error": "error",
    "crash": "crash",
    "hang": "hang",
}


class Finding(NamedTuple):
    issue: Issue
    symptom: Symptom | None

    @property
    def silent(self) -> bool:
        return self.symptom is not None and self.symptom.kind == "wrong-result"


class Gap(NamedTuple):
    """The issues that can be expressed on a stack and have not run there."""

    stack: Stack
    issues: list[Issue]
    applicable: int
    reasons: list[str]

    @property
    def whole(self) -> bool:
        return len(self.issues) == self.applicable


class Digest:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.stacks = workspace.stacks
        self.profiles = [workspace.profile(issue) for issue in workspace.issues]
        self.ranges = {profile.issue.slug: profile.range for profile in self.profiles}
        self.rulers: list[Ruler] = [ruler(line, self.stacks) for line in workspace.lines]
        self.releases = [stack for stack in self.stacks if stack.axis == "tensorflow"]
        self.unconfirmed = [profile.issue for profile in self.profiles if not profile.confirmed]
        self.silent = [p.issue for p in self.profiles if "wrong-result" in p.issue.kinds]

    @cached_property
    def counts(self) -> dict[Look, int]:
        """How many cells have each look. The rare looks are left out where no cell has them."""
        found = Counter(look(profile, stack) for profile in self.profiles for stack in self.stacks)
        return {each: found[each] for mark, each in LOOKS.items() if found[each] or mark in "SX.-?"}

    @cached_property
    def measured(self) -> int:
        return sum(cell.measured for profile in self.profiles for cell in profile.row.values())

    @cached_property
    def standings(self) -> dict[str, dict[str, Standing]]:
        """By slug, and then by stack id."""

        def standing(issue: Issue, stack: Stack) -> Standing:
            if not issue.applies_to(stack):
                return Standing("inexpressible")
            cell = self.workspace.current_cell(issue, stack)
            return UNKNOWN if other_keras(issue, stack) else standing_on(issue, stack, cell)

        shared = cache(Standing)  # there are few, and a cell for each issue and stack
        issues = self.workspace.issues
        return {i.slug: {s.id: shared(*standing(i, s)) for s in self.stacks} for i in issues}

    @cached_property
    def sides(self) -> dict[str, Side]:
        """Each stack as the gate sees it, if any cell has run."""
        readings = (read(stack.id, self.stacks) for stack in self.stacks if self.measured)
        return {each.stack.id: Side(self.workspace, each) for each in readings}

    def in_a_move(self, issue: Issue, stack: Stack) -> Standing:
        """As the gate has it, where a stack that has not run has stand-ins."""
        return self.sides[stack.id].evidence(issue).standing if self.sides else UNKNOWN

    @cached_property
    def predecessors(self) -> dict[str, Stack]:
        """What each stack is compared with: the one before it on its line, or its release's own."""
        found = {
            stack.id: own
            for stack in self.stacks
            if stack.axis != "tensorflow"
            and stack.axis != "keras"
            and (own := release_stack(self.releases, stack.request.tensorflow))
        }
        for line in self.workspace.lines:
            if line.axis in ("tensorflow", "keras"):
                pairs = pairwise(line.stacks)
                found |= {new.id: old for old, new in pairs if new.axis == line.axis}
        return found

    def short_name(self, stack: Stack) -> str:
        """The shortest STACK that names it on the command line: `2.15`, or else its id."""
        if stack.axis != "tensorflow":
            return stack.id
        return minor_name(stack.request.tensorflow)

    def standing_on(self, stack: Stack) -> dict[str, list[Finding]]:
        """The issues by their state on a stack."""
        standings = ((i, self.standings[i.slug][stack.id]) for i in self.workspace.issues)
        return _grouped((each.state, issue, each.symptom) for issue, each in standings)

    def changes(self, before: Stack, after: Stack) -> dict[str, list[Finding]]:
        """The issues by what a move does to them."""

        def judged(issue: Issue) -> tuple[Change, Issue, str]:
            old, new = self.in_a_move(issue, before), self.in_a_move(issue, after)
            found = change(issue, old, new, same_stack=before is after)
            return found, issue, new.symptom or old.symptom

        return _grouped(map(judged, self.workspace.issues))

    def measured_changes(self, before: Stack, after: Stack) -> dict[str, list[Finding]]:
        """With no stand-ins: everything is unknown if either stack has not run."""
        if self.sides and self.sides[before.id].exact and self.sides[after.id].exact:
            return self.changes(before, after)
        return _grouped(("unknown", i, "") for i in self.workspace.issues if i.applies_to(after))

    @cached_property
    def gaps(self) -> list[Gap]:
        found = []
        for stack in self.stacks:
            cells = self.workspace.cells(stack)
            due = [(i, cells.get(i.slug)) for i in self.workspace.issues if i.applies_to(stack)]
            if missing := [(i, cell) for i, cell in due if not (cell and cell.measured)]:
                reasons = {(cell and cell.reason) or "no run is recorded" for _, cell in missing}
                found.append(Gap(stack, [issue for issue, _ in missing], len(due), sorted(reasons)))
        return found

    @cached_property
    def gpu_statement(self) -> str:
        """Empty if the matrix has no GPU stack."""
        gpus = [stack for stack in self.stacks if stack.request.device == "gpu"]
        if not gpus:
            return ""
        cells = (p.row.get(stack.id) for p in self.profiles for stack in gpus)
        ran = sum(cell.measured for cell in cells if cell)
        due = sum(len(gap.issues) for gap in self.gaps if gap.stack in gpus)
        if not ran:
            return f"No GPU cell has ever run: nothing is known of the {len(gpus)} GPU stacks."
        return f"{due:,} of {due + ran:,} GPU cells have never run."

    @cached_property
    def outdated(self) -> list[Issue]:
        """The issues that have a cell from before their scripts or a lock last changed."""
        stacks, current = self.workspace.stacks_by_id, self.workspace.current_cell
        return [
            p.issue
            for p in self.profiles
            if any(c.measured and not current(p.issue, stacks[id]) for id, c in p.row.items())
        ]


def pinned(issue: Issue) -> str:
    """The versions that the repro puts over a stack's lock, such as `numpy 2.0.2 or 2.1.0`."""
    versions: dict[str, dict[str, None]] = {}
    for pin in issue.scripts["repro"].pins_for(None):
        versions.setdefault(pin.name, {})[pin.version] = None
    return ", ".join(f"{name} {' or '.join(each)}" for name, each in versions.items())


def sightings(profile: Profile, symptom: Symptom) -> dict[str, dict[str, Cell]]:
    """Each distinct message of a symptom, newest first, with the cells that gave it."""
    found: dict[str, dict[str, Cell]] = {}
    for stack_id, cell in reversed([*profile.row.items()]):
        if cell.symptom == symptom.name:
            found.setdefault(str(cell.outcome("repro")), {})[stack_id] = cell
    return found


def _grouped(items: Iterable[tuple[str, Issue, str]]) -> dict[str, list[Finding]]:
    """Silent ones first. A key that has no findings gives an empty list."""
    findings = [(key, Finding(issue, issue.symptom(name))) for key, issue, name in items]
    groups: dict[str, list[Finding]] = defaultdict(list)
    for key, finding in sorted(findings, key=lambda pair: not pair[1].silent):
        groups[key].append(finding)
    return groups
