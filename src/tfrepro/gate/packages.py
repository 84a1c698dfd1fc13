"""The packages that a project imports or lists, and what the companion table says of each."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace

from packaging.utils import canonicalize_name

from tfrepro.analysis.source import Place
from tfrepro.catalogue.issue import Issue
from tfrepro.catalogue.trigger import Trigger
from tfrepro.companions.advice import Advice, End, advise
from tfrepro.companions.table import Package, Stage, Table
from tfrepro.gate.code import Code, Entry
from tfrepro.gate.report import Item
from tfrepro.gate.settings import Settings
from tfrepro.rules.hits import Hit, Scan
from tfrepro.rules.judge import Move
from tfrepro.rules.side import Side
from tfrepro.stacks.reading import TENSORFLOW_BUILDS, nearest_release

PART = "part of "
"""Starts what the hits of a package's measured part go by."""
_ALWAYS_THERE = {"tensorflow", "keras", "tf_keras", "google", "absl", "__main__"}
_COPES = {"Exception", "ImportError", "ModuleNotFoundError"}


def triggers(packages: Sequence[Package]) -> dict[str, tuple[Trigger, ...]]:
    found = {each.slug: (Trigger(use=each.module),) for each in packages}
    for each in (each for each in packages if each.part):
        found[PART + each.slug] = (Trigger(use=each.module, needs=(Trigger(use=each.part),)),)
    return dict(found)


def speak_for(issue: Issue, table: Table) -> bool:
    """Whether an issue is about one release of a package, of which the table knows them all."""
    leading = issue.scripts["repro"].pins_for(None)[:1]
    return any(pin.name == package.name for pin in leading for package in table.packages)


class Packages:
    def __init__(self, move: Move, scanned: Scan | None, code: Code) -> None:
        """Without `scanned` there is no code, and each listed package counts as used in full."""
        self._move, self._scanned, self._code = move, scanned, code
        self._table = move.workspace.companions
        self._hits = scanned.hits if scanned else []
        # A file for the target that has dropped a package speaks for the project.
        sides = [move.after] if move.after.reading.demands else [move.before, move.after]
        self._kept = {name for side in sides for name in self._listed(side)}
        self._named = {
            name: side.reading.pins.get(name, "")
            for side in sides
            for name in (*side.reading.named, *self._listed(side))
        }
        self.advice = [
            self._advice(each)
            for each in self._table.packages
            if self._imports(each) or each.name in self._kept
        ]

    def entries(self, settings: Settings) -> Iterator[Entry]:
        """A finding at each import of a package that the move breaks, or else at its pin."""
        for advice in (each for each in self.advice if each.fails_at):
            item = Item(advice, "starts", None, note=advice.problem)
            imports = self._imports(advice.package)
            for hit in imports:
                copes = advice.fails_at != "use" and not _COPES.isdisjoint(hit.catches)
                reason = hit.accepted or settings.reason(advice.slug, hit.file)
                yield "guarded" if copes else "findings", item.at(hit), reason
            if not imports:
                place = self._pin_of(advice.package.name)
                yield "findings", replace(item, place=place), settings.reason(advice.slug, None)

    @property
    def unmeasured(self) -> list[str]:
        """What is imported comes first. An environment's packages count only if they are."""
        move, packages = self._move, self._table.packages
        if not packages:
            return []
        known = {*_ALWAYS_THERE, *sys.stdlib_module_names, *(each.module for each in packages)}
        modules = self._scanned.libraries if self._scanned else ()
        imported = {canonicalize_name(m) for m in {n.partition(".")[0] for n in modules} - known}
        listed = {name for name in self._kept if self._pin_of(name)}
        others = {*self._own_packages(move.before), *(each.name for each in packages)}
        return [*sorted(imported - others), *sorted(listed - imported - others)]

    def _advice(self, package: Package) -> Advice:
        move, name, imports = self._move, package.name, self._imports(package)
        reach: Stage = "use"
        if self._scanned and not imports:
            reach = "install"
        elif imports and package.part:
            reach = (
                "use" if any(hit.slug == PART + package.slug for hit in self._hits) else "import"
            )
        old = move.before.reading.pins.get(name, "") if name in self._listed(move.before) else ""
        new = move.after.reading.pins.get(name) or ("" if name in move.after.reading.named else old)
        source, target = (
            End(side.stack, self._code.gets_tf_keras(side, [hit.file for hit in imports]), version)
            for side, version in ((move.before, old), (move.after, new))
        )
        advice = advise(self._table, package, source, target, reach, self._named)
        return replace(advice, fails_at=None) if move.same_stack and old == new else advice

    def _imports(self, package: Package) -> list[Hit]:
        """The first in each file."""
        first: dict[object, Hit] = {}
        for hit in self._hits:
            if hit.slug == package.slug and hit.on_target is not False:
                first.setdefault((hit.file, bool(hit.catches)), hit)
        return list(first.values())

    def _listed(self, side: Side) -> set[str]:
        """What the user's STACK names beyond the needs of its TensorFlow."""
        return {*side.reading.named, *side.reading.pins} - self._own_packages(side)

    def _own_packages(self, side: Side) -> set[str]:
        release = nearest_release(side.stack.request.tensorflow, self._move.workspace.stacks)
        return {*release.lock.pins, *TENSORFLOW_BUILDS, "python", "keras", "tf-keras"}

    def _pin_of(self, name: str) -> Place | None:
        sides = (self._move.after, self._move.before)
        lines = (demand.line for side in sides for demand in side.reading.demands.get(name, ()))
        line = next((each for each in lines if each.number), None)
        return Place(line.path, 0, line.number, line.number) if line else None
