"""What a move does to an issue, with all that an answer says about it."""

from dataclasses import dataclass, replace

from tfrepro.catalogue.issue import Issue
from tfrepro.catalogue.symptom import Symptom
from tfrepro.record.profile import fix_command
from tfrepro.rules.changes import BREAKS, Change, Standing, change
from tfrepro.rules.first_bad import first_bad
from tfrepro.rules.side import Evidence, Side
from tfrepro.workspace import Workspace

Routes = tuple[str, str]
"""How the code imports Keras on the source and on the target. Empty where that is not known."""
FIX_CHANGES_RESULTS = (
    "The fix changes training or results, since the source silently ignored what the code meant:"
)


@dataclass(frozen=True)
class Effect:
    issue: Issue
    change: Change
    symptom: Symptom | None
    """On the target, or on the source for an issue that is fixed."""
    note: str = ""
    """Why it is unknown or conditional, or what to know before fixing it."""
    first_bad: str = ""
    fix_passed: bool = False
    fix_command: str = ""
    was_silent: bool = False
    """Whether the source gave a wrong result, so that the fix changes what the program computes."""

    @property
    def kind(self) -> str:
        return self.symptom.kind if self.symptom else self.issue.kinds[0]


@dataclass(frozen=True)
class Move:
    workspace: Workspace
    before: Side
    after: Side

    @property
    def same_stack(self) -> bool:
        return self.before.stack.id == self.after.stack.id

    @property
    def gaps(self) -> list[str]:
        """What no recorded stack can vouch for, at either end."""
        return [] if self.same_stack else list(dict.fromkeys([*self.after.gaps, *self.before.gaps]))

    def change(self, issue: Issue, routes: Routes = ("", ""), ran_before: bool = True) -> Change:
        """Without `ran_before`, a version check kept the code from running on the source."""
        old, new = self._evidence(issue, routes, ran_before)
        return change(issue, old.standing, new.standing, same_stack=self.same_stack)

    def effect(
        self, issue: Issue, routes: Routes = ("", ""), ran_before: bool = True
    ) -> Effect | None:
        """None if the move does nothing to it."""
        old, new = self._evidence(issue, routes, ran_before)
        found = self.change(issue, routes, ran_before)
        symptom = issue.symptom((old if found == "fixed" else new).standing.symptom)
        if found in ("none", "persists"):
            return None
        if found in BREAKS:
            return self._break(Effect(issue, found, symptom), old, new)
        if found == "inexpressible" and issue.applies:
            return Effect(issue, found, None, f"not on the target: {issue.applies.reason}")
        note = new.why or (
            found == "unknown" and f"it bites on the target, but on the source {old.why}"
        )
        return Effect(issue, found, symptom, (found != "fixed" and note) or "")

    def _evidence(
        self, issue: Issue, routes: Routes, ran_before: bool
    ) -> tuple[Evidence, Evidence]:
        old, new = self.before.evidence(issue, routes[0]), self.after.evidence(issue, routes[1])
        return old if ran_before else old._replace(standing=Standing("clear")), new

    def _break(self, effect: Effect, old: Evidence, new: Evidence) -> Effect:
        issue, name = effect.issue, new.standing.symptom
        starts = effect.change == "starts"
        bad = self.workspace.profile(issue).where(
            lambda cell: bool(cell.symptom) if starts else cell.symptom == name
        )
        was = None if starts else issue.symptom(old.standing.symptom)
        silent = bool(was and was.kind == "wrong-result" and effect.kind != "wrong-result")
        return replace(
            effect,
            note=f"{FIX_CHANGES_RESULTS} {was.summary}" if was and silent else "",
            first_bad=first_bad(bad, old.stack, new.stack) or str(new.stack),
            fix_passed=bool(new.cell and new.cell.outcome("fixed").status == "passed"),
            fix_command=fix_command(issue, new.stack),
            was_silent=silent,
        )
