"""One end of a move: the user's stack, and what the record says about each issue on it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from packaging.version import InvalidVersion, Version

from tfrepro.catalogue.issue import Issue
from tfrepro.census.api import TF_KERAS, Api, api_of
from tfrepro.census.store import Census
from tfrepro.errors import CouldNotTest
from tfrepro.record.cell import Cell
from tfrepro.record.kerases import TITLES, is_about_the_keras_package, keras_behind, other_keras
from tfrepro.rules import stand_ins
from tfrepro.rules.changes import UNKNOWN, Standing, missing_pins, standing
from tfrepro.rules.installed import Installed, installed
from tfrepro.stacks.lock import Pin
from tfrepro.stacks.reading import Reading, nearest_release, versions_of
from tfrepro.stacks.spec import from_versions
from tfrepro.stacks.stack import Flavour, Stack
from tfrepro.workspace import Workspace


class Evidence(NamedTuple):
    standing: Standing
    stack: Stack
    cell: Cell | None
    why: str = ""
    """What is missing, where the standing is unknown or dormant."""

    def doubted(self, why: str) -> "Evidence":
        return self._replace(standing=UNKNOWN, why=why)


class Side:
    def __init__(self, workspace: Workspace, reading: Reading) -> None:
        self._workspace = workspace
        self.reading = reading
        self.measured: dict[str, Evidence] = {}
        """By slug: what has just been run on the exact stack."""
        self._apis: dict[tuple[bool, bool], Api] = {}
        self._census: tuple[Sequence[Stack], Census] | None = None

    def use_census(self, stacks: Sequence[Stack], census: Census) -> None:
        """One that has just been taken on the exact stack."""
        self._census, self._apis = (stacks, census), {}
        vars(self).pop("installed", None)

    @cached_property
    def stack(self) -> Stack:
        """The user's stack, as far as it is known without resolving it."""
        wanted, versions = self.reading.stack, self.reading.versions
        if isinstance(wanted, Stack):
            return wanted
        base = nearest_release(wanted.tensorflow, self._workspace.stacks).lock
        named = {"tensorflow": wanted.tensorflow, **wanted.keras_pins}
        pins = [Pin(name, version) for name, version in named.items()]
        lock = base.with_pins([*pins, *map(Pin.parse, wanted.pins)])
        return Stack(wanted, replace(lock, python=versions.python, keras=versions.keras))

    @cached_property
    def recorded(self) -> list[Stack]:
        """The stack itself, or those that stand in for it."""
        if self._ran(self.stack):
            return [self.stack]
        if chosen := stand_ins.stand_ins(self.stack, self._workspace.stacks, self._ran):
            return chosen
        raise CouldNotTest(f"the record has no results: run `tfrepro matrix --on {self.stack.id}`")

    @property
    def exact(self) -> bool:
        return self.recorded == [self.stack]

    @property
    def gaps(self) -> list[str]:
        if self.exact or any(each.cell and each.cell.measured for each in self.measured.values()):
            return []
        return stand_ins.gaps(self.stack, self.recorded)

    def evidence(self, issue: Issue, route: str = "") -> Evidence:
        """`route` is how the user's code imports Keras, where that is known."""
        taken = other_keras(issue, self.stack, route)
        if taken and (twin := self._twins.get(keras_behind(route, self.stack))):
            return twin.evidence(issue, route)
        found = self._evidence(issue)
        if not taken or found.standing.state not in ("bites", "clear"):
            return found
        if not route and taken == "keras3" and is_about_the_keras_package(issue):
            why = "only for code that imports `keras`, which is Keras 3 even beside tf-keras"
            return found._replace(standing=found.standing._replace(keras="package"), why=why)
        yours = TITLES[keras_behind(route, self.stack)]
        why = f"it was measured with {TITLES[taken]}, and not with {yours}"
        return found._replace(standing=found.standing._replace(keras="other"), why=why)

    def _evidence(self, issue: Issue) -> Evidence:
        if issue.slug in self.measured:
            return self.measured[issue.slug]
        found = [self._on(issue, stack) for stack in self.recorded]
        if len({each.standing for each in found if each.standing.state != "inexpressible"}) > 1:
            labels = (f"{e.cell.label if e.cell else 'not run'} on {e.stack.id}" for e in found)
            return found[0].doubted(f"the stand-ins disagree: {', '.join(labels)}")
        return min(found, key=lambda each: each.standing.state == "inexpressible")

    @cached_property
    def _twins(self) -> dict[Flavour, "Side"]:
        """The same TensorFlow, on a stack that is about this one's other Keras."""
        stack, stacks = self.stack, self._workspace.stacks
        own = stack.request
        versions = {"tensorflow": own.tensorflow, "python": own.python}
        other: Flavour = "bundled"
        if stack.flavour == "tf-keras" and "keras" in stack.lock.pins:
            other, versions["keras"] = "keras3", stack.lock.pins["keras"].version
        elif stack.flavour == "keras3":
            other, versions["tf-keras"] = (
                "tf-keras",
                self.reading.pins.get("tf-keras", own.tensorflow),
            )
        elif stack.flavour != "standalone":
            return {}
        wanted = from_versions(versions, own.device, stacks)
        reading = replace(self.reading, stack=wanted, versions=versions_of(wanted, stacks))
        return {other: Side(self._workspace, reading)}

    @cached_property
    def installed(self) -> Installed:
        return installed(self.stack, self._named, self.apis())

    @property
    def _named(self) -> set[str]:
        return {*self.reading.named, *self.reading.pins}

    @property
    def lacks_census(self) -> bool:
        """Whether the catalogue has a census, but none of this TensorFlow or its Keras."""
        needed = {"tensorflow", *[TF_KERAS] * bool(self.installed.has(TF_KERAS))}
        return bool(self._workspace.census.columns) and not needed <= self.api().columns.keys()

    def apis(self, as_source: bool = False) -> list[Api]:
        """One for each Keras that `tf.keras` may be, the stack's own first."""
        routes = ["", "tf_keras"] if "tf-keras" in self._named else [""]
        return list(dict.fromkeys(self.api(route, as_source) for route in routes))

    def api(self, route: str = "", as_source: bool = False) -> Api:
        """What the census knows of this stack. By the route `tf_keras`, `tf.keras` is tf-keras."""
        key = route == "tf_keras" and self.stack.flavour == "keras3", as_source
        if key not in self._apis:
            pins = (Pin(n, v) for n, v in self.reading.pins.items() if n == "numpy")
            stack = Stack(self.stack.request, self.stack.lock.with_pins(list(pins)))
            stacks, census = self._census or (self._workspace.stacks, self._workspace.census)
            self._apis[key] = api_of(stack, stacks, census, legacy=key[0], as_source=key[1])
        return self._apis[key]

    def _ran(self, stack: Stack) -> bool:
        return any(cell.measured for cell in self._workspace.cells(stack).values())

    def _on(self, issue: Issue, stack: Stack) -> Evidence:
        cell = self._workspace.current_cell(issue, stack)
        if not issue.applies_to(self.stack):
            return Evidence(Standing("inexpressible"), stack, cell)
        if not issue.applies_to(stack):
            alone = stack is self.recorded[0] and not any(map(issue.applies_to, self.recorded))
            state = UNKNOWN if alone else Standing("inexpressible")
            return Evidence(state, stack, cell, f"it cannot be expressed on {stack.id}")
        if cell is None:
            return Evidence(UNKNOWN, stack, None, f"it has not been run on {stack.id}")
        if not cell.symptom:
            return evidence_of(cell, stack)
        state, why = self._given_packages(issue, stack, cell)
        return Evidence(state, stack, cell, why)

    def _given_packages(self, issue: Issue, stack: Stack, cell: Cell) -> tuple[Standing, str]:
        """A repro that failed with its own pins says little about a user who has other versions."""
        own, locked = self.reading.pins, stack.lock.pins
        missing = missing_pins(issue, stack)
        if not missing:
            cure = issue.scripts["fixed"].pins_for(stack.lock.python_minor)[:1]
            cured = any(
                own.get(pin.name) == pin.version
                if pin.name in locked
                else pin.name in {*own, *self.reading.named}
                for pin in cure
            )
            return Standing("clear") if cured and cell.verdict == "affected" else standing(cell), ""
        # The packages that a repro adds are only what the one that it replaces needs.
        replaced = [pin for pin in missing if pin.name in locked]
        needed = replaced or missing[:1]
        why = f"measured with {', '.join(f'{pin.name} {pin.version}' for pin in needed)}"
        if all(own.get(p.name) == p.version if replaced else p.name in own for p in needed):
            return standing(cell), ""
        for pin in replaced:
            if _is_past(own.get(pin.name), pin.version, locked[pin.name].version):
                return UNKNOWN, f"{why}, and this stack has {pin.name} {own[pin.name]}"
        return standing(cell, lacks_pins=True), why


def evidence_of(cell: Cell, stack: Stack) -> Evidence:
    why = f"{cell.verdict} on {stack.id}: {cell.outcome('repro')}"
    return Evidence(standing(cell), stack, cell, why if standing(cell) == UNKNOWN else "")


def _is_past(version: str | None, bad: str, good: str) -> bool:
    """Whether a version is the bad one, or further still from the good one."""
    try:
        own, pinned = Version(version or good), Version(bad)
        return own >= pinned > Version(good) or own <= pinned < Version(good)
    except InvalidVersion:
        return False
