"""What the record says about one issue, in the terms that every view of it uses."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from packaging.version import Version

from tfrepro.catalogue.issue import Issue
from tfrepro.catalogue.symptom import Symptom
from tfrepro.record.cell import Cell
from tfrepro.record.kerases import other_keras
from tfrepro.record.ranges import Range, Row, shows_symptom
from tfrepro.stacks.lines import Line
from tfrepro.stacks.releases import minor_name
from tfrepro.stacks.stack import Stack


@dataclass(frozen=True)
class Advice:
    script: str
    summary: str
    works_on: str
    fails_on: str

    @property
    def verdict(self) -> str:
        if self.works_on and self.fails_on:
            return f"works on {self.works_on}, but fails on {self.fails_on}"
        return "works" if self.works_on else "does not work" if self.fails_on else "not run"


@dataclass(frozen=True)
class Profile:
    issue: Issue
    lines: Sequence[Line]
    row: Row

    @property
    def confirmed(self) -> bool:
        """Whether any run has shown a symptom."""
        return any(map(shows_symptom, self.row.values()))

    @cached_property
    def stacks(self) -> dict[str, Stack]:
        return {stack.id: stack for line in self.lines for stack in line.stacks}

    @cached_property
    def telling(self) -> Row:
        """The cells that speak of their stack's own Keras, and are not spared by a dependency."""
        spared = {stack.id for stack in self._past_the_dependency}
        return {
            id: cell
            for id, cell in self.row.items()
            if id not in spared and not (cell.measured and other_keras(self.issue, self.stacks[id]))
        }

    def where(self, test: Callable[[Cell], bool] = shows_symptom) -> Range:
        pins = self.issue.scripts["repro"].pins_for(None)
        return Range(self.lines, self.telling, test, pins[0].name if pins else "")

    @property
    def range(self) -> str:
        """Such as `numpy 2.0.2 with TensorFlow 2.5 to 2.17; fixed in TensorFlow 2.18`."""
        if not self.confirmed:
            ran = any(cell.measured for cell in self.row.values())
            return "not seen on any stack that has run" if ran else "unconfirmed: it has never run"
        found = self.where()
        text = str(found) or ", ".join(id for id, cell in self.row.items() if cell.symptom)
        fixed = found.fixed_in
        if past := self._past_the_dependency:
            first = min(
                (s.version_of(self.issue.dependency or "") or "0" for s in past), key=Version
            )
            fixed = f"{self.issue.dependency} {first} or before"
        return self._led(text) + (f"; fixed in {fixed}" if fixed else "")

    def range_of(self, symptom: Symptom) -> str:
        text = str(self.where(lambda cell: cell.symptom == symptom.name))
        return text and self._led(text)

    @cached_property
    def dependency(self) -> str:
        """The versions of a package that do the harm, such as `numpy 1.20.3 or 1.23.5`."""
        if versions := self._harmful_versions:
            span = dict.fromkeys(map(str, (versions[0], versions[-1])))
            return f"{self.issue.dependency} {' to '.join(span)}"
        pins = self.issue.scripts["repro"].pins_for(None)
        own = dict.fromkeys(pin.version for pin in pins if pin.name == pins[0].name)
        return f"{pins[0].name} {' or '.join(own)}" if pins else ""

    @property
    def fix_commands(self) -> list[str]:
        """For a fix that is other packages: a command for each run of releases, newest first."""
        cured = [
            s
            for id, s in self.stacks.items()
            if id in self.row and self.row[id].verdict == "affected"
        ]
        cured.sort(key=lambda stack: (stack.release_of("tensorflow"), stack.release_of("keras")))
        by_release = {minor_name(s.request.tensorflow): fix_command(self.issue, s) for s in cured}
        found = []
        for command, group in groupby(by_release, by_release.get):
            first, *others = group
            span = f"{first} to {others[-1]}" if others else first
            found += [f"{command}  # TensorFlow {span}"] if command else []
        return found[::-1]

    def _led(self, text: str) -> str:
        return f"{self.dependency} with {text}" if self.dependency else text

    @cached_property
    def _harmful_versions(self) -> list[Version]:
        name = self.issue.dependency
        showing = (self.stacks[id] for id, cell in self.row.items() if name and cell.symptom)
        return sorted(Version(v) for stack in showing if (v := stack.version_of(name or "")))

    @cached_property
    def _past_the_dependency(self) -> list[Stack]:
        name, harmful = self.issue.dependency or "", self._harmful_versions
        passing = (
            self.stacks[id] for id, c in self.row.items() if harmful and c.verdict == "unaffected"
        )
        return [stack for stack in passing if Version(stack.version_of(name) or "0") > harmful[-1]]

    def example(self, symptom: Symptom) -> str:
        """The symptom's message on the reported stack, or else on the newest that shows it."""
        showing = {id: cell for id, cell in self.row.items() if cell.symptom == symptom.name}
        if not showing:
            return ""
        cell = showing.get(self.issue.reported_on or "") or next(reversed(showing.values()))
        return str(cell.outcome("repro"))

    @property
    def advice(self) -> list[Advice]:
        def where(script: str, passed: bool) -> str:
            def test(cell: Cell) -> bool:
                outcome = cell.outcomes.get(script)
                return bool(outcome and (outcome.status == "passed") == passed)

            return str(self.where(test))

        return [
            Advice(name, self.issue.scripts[name].summary, where(name, True), where(name, False))
            for name in self.issue.advice
        ]


def fix_command(issue: Issue, stack: Stack) -> str:
    """What to install where the repro ran, to have the packages that the fix ran with."""
    repro, fixed = issue.scripts["repro"], issue.scripts["fixed"]
    if fixed.on or repro.pins == fixed.pins:
        return ""
    python = stack.lock.python_minor
    broken, cured = (stack.lock.with_pins(each.pins_for(python)).pins for each in (repro, fixed))
    changed = [
        f"{name}=={pin.version}"
        for name, pin in cured.items()
        if name not in broken or broken[name].version != pin.version
    ]
    return f"pip install {changed[0]}" if changed else ""  # the first brings any others
