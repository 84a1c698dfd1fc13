"""What a move from one stack to another does to an issue. Nothing here does I/O."""

from typing import Literal, NamedTuple

from tfrepro.catalogue.issue import Issue
from tfrepro.record.cell import Cell
from tfrepro.stacks.lock import Pin
from tfrepro.stacks.stack import Stack

Change = Literal[
    "starts", "changes", "unknown", "inexpressible", "conditional", "fixed", "persists", "none"
]
TITLES: dict[Change, str] = {
    "starts": "starts to bite",
    "changes": "changes symptom",
    "unknown": "unknown",
    "inexpressible": "cannot be expressed on the target",
    "conditional": "bites only with certain packages",
    "fixed": "fixed",
    "persists": "bites on both",
    "none": "bites on neither",
}
BREAKS: tuple[Change, ...] = ("starts", "changes")


class Standing(NamedTuple):
    """What a cell means to a user of its stack."""

    state: Literal["bites", "dormant", "clear", "inexpressible", "unknown"]
    """An issue is dormant where its repro failed only with packages that the stack lacks."""
    symptom: str = ""
    keras: Literal["own", "other", "package"] = "own"
    """What the repro imported: the user's Keras or none, the stack's other Keras, or else the
    `keras` package beside tf-keras, which an issue of that package's own paths is about."""


UNKNOWN = Standing("unknown")


def missing_pins(issue: Issue, stack: Stack) -> list[Pin]:
    """The packages that the repro puts over the stack's own, and that a user need not have."""
    pins = issue.scripts["repro"].pins_for(stack.lock.python_minor)
    own = stack.lock.pins
    return [pin for pin in pins if pin.name not in own or own[pin.name].version != pin.version]


def standing(cell: Cell | None, *, lacks_pins: bool = False) -> Standing:
    """A flaky cell bites if any run did. A failure that no symptom describes proves nothing."""
    if cell and cell.symptom:
        return Standing("dormant" if lacks_pins else "bites", cell.symptom)
    if cell and cell.verdict in ("unaffected", "not-applicable"):
        return Standing("clear" if cell.verdict == "unaffected" else "inexpressible")
    return UNKNOWN


def standing_on(issue: Issue, stack: Stack, cell: Cell | None) -> Standing:
    return standing(cell, lacks_pins=bool(cell and cell.symptom and missing_pins(issue, stack)))


def compare(before: Standing, after: Standing) -> Change:
    """Only a run that passed can call an issue fixed, and only two known sides can call it new."""
    match before.state, after.state:
        case (_, "unknown") | ("unknown", "bites"):
            return "unknown"
        case "bites", "bites":
            return "persists" if before.symptom == after.symptom else "changes"
        case _, "bites":
            return "starts"
        case "bites", "clear" | "dormant":
            return "fixed"
        case _, "dormant":
            return "conditional"
        case "bites" | "clear", "inexpressible":
            return "inexpressible"
    return "none"


def change(issue: Issue, before: Standing, after: Standing, *, same_stack: bool) -> Change:
    """The one judgement of a move, for the gate and the site alike."""
    if same_stack and before == after:
        return "persists" if after.state == "bites" else "none"  # nothing moves
    # A pass on the source is not doubted: the user's code is taken to work there.
    if before.keras == "other" and before.state == "bites":
        before = UNKNOWN
    if after.keras == "other" and after.state in ("bites", "clear"):
        after = UNKNOWN
    found = compare(before, after)
    if found in BREAKS and after.keras == "package":
        return "conditional"
    # Where a repro's pins have no wheel, nobody has those packages either.
    return "none" if found == "inexpressible" and issue.scripts["repro"].pins else found
