"""What a move does to an issue, with all that an answer says about it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial

from tfrepro.catalogue.issue import Issue
from tfrepro.catalogue.symptom import Symptom
from tfrepro.census.api import Api
from tfrepro.census.breaks import Touch, breaks
from tfrepro.census.rule import ApiRule
from tfrepro.companions.advice import Advice
from tfrepro.record.profile import fix_command
from tfrepro.record.ranges import Range
from tfrepro.rules.changes import BREAKS, Change, Standing, change
from tfrepro.rules.first_bad import first_bad, first_bad_numpy
from tfrepro.rules.side import Evidence, Side
from tfrepro.workspace import Workspace

Rule = Issue | ApiRule | Advice
"""What a finding is about: the catalogue, the census or the companion table has it."""
Routes = tuple[str, str]
"""How the code imports Keras on the source and on the target. Empty where that is not known."""
FIX_CHANGES_RESULTS = (
    "The fix changes training or results, since the source silently ignored what the code meant:"
)


@dataclass(frozen=True)
class Effect:
    issue: Rule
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
            return self._break(issue, Effect(issue, found, symptom), old, new)
        if found == "inexpressible" and issue.applies:
            return Effect(issue, found, None, f"not on the target: {issue.applies.reason}")
        note = new.why or (
            found == "unknown" and f"it bites on the target, but on the source {old.why}"
        )
        return Effect(issue, found, symptom, (found != "fixed" and note) or "")

    def api_effect(
        self, touch: Touch, slug: str, routes: Routes, ran_before: bool
    ) -> Effect | None:
        """For a use that the census judges. `slug` picks one of the ways in which it breaks."""
        old = self.before.api(routes[0], as_source=True)
        found = breaks(touch, old, self.after.api(routes[1]), ran_before)
        broken = next((each for each in found if each.slug == slug), None)
        if not broken or self.same_stack:
            return None

        @cache
        def holds(stack_id: str) -> bool | None:
            api = self._apis(stack_id)
            if not api.covers(touch.name):
                return None
            same = (each[:3] == broken[:3] for each in breaks(touch, old, api, ran_before))
            return any(same) or bool(api.first_missing(broken.name, touch.modules))

        bad, rule = Range(self.workspace.lines, {}, known=holds), ApiRule(broken)
        if touch.name.startswith("numpy."):
            start = first_bad_numpy(bad, self.workspace.stacks, self.before.stack, self.after.stack)
        else:
            start = first_bad(bad, self.before.stack, self.after.stack) or str(self.after.stack)
        return Effect(rule, "starts", rule.symptom, first_bad=start)

    @cached_property
    def _apis(self) -> Callable[[str], Api]:
        return cache(partial(Api.taken_on, self.workspace.census))

    def _evidence(
        self, issue: Issue, routes: Routes, ran_before: bool
    ) -> tuple[Evidence, Evidence]:
        old, new = self.before.evidence(issue, routes[0]), self.after.evidence(issue, routes[1])
        return old if ran_before else old._replace(standing=Standing("clear")), new

    def _break(self, issue: Issue, effect: Effect, old: Evidence, new: Evidence) -> Effect:
        name = new.standing.symptom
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
