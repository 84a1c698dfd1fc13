"""The packages that a STACK asks for besides TensorFlow. Nothing here asks the index."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from packaging.requirements import InvalidRequirement, Requirement

from tfrepro.environments import settings
from tfrepro.errors import BadInput
from tfrepro.stacks.lock import Lock
from tfrepro.stacks.reading import TENSORFLOW_BUILDS, Reading
from tfrepro.stacks.releases import last_patch
from tfrepro.stacks.stack import Request, Stack

if TYPE_CHECKING:
    from tfrepro.stacks.files.demand import Demand

NOT_FOR_EVERY_STACK = (
    *("nvidia-", "tensorflow-metal", "tensorflow-directml"),
    *("pywin32", "pypiwin32", "pywinpty", "wincertstore", "appnope", "pyobjc"),
)
"""How the names begin that `pip freeze` lists, with no marker, for one device or system."""
TENSORFLOW_PARTS = {
    *TENSORFLOW_BUILDS,
    *("tensorflow-estimator", "tensorflow-io-gcs-filesystem", "keras-nightly"),
}
_NAMES_SHOWN = 8


@dataclass(frozen=True)
class Wanted:
    name: str
    version: str = ""
    """Empty unless it is pinned."""
    range: str = ""
    extras: str = ""
    demand: "Demand | None" = field(default=None, compare=False)

    def __str__(self) -> str:
        extras = f"[{self.extras}]" if self.extras else ""
        return f"{self.name}{extras}{f'=={self.version}' if self.version else self.range}"

    @cached_property
    def requirement(self) -> Requirement:
        try:
            return Requirement(str(self))
        except InvalidRequirement:
            raise BadInput(f"{self.cited}: that is not a requirement") from None

    @property
    def cited(self) -> str:
        return str(self.demand.line if self.demand else self)

    def is_met_by(self, lock: Lock) -> bool:
        pin = lock.pins.get(self.name)
        return bool(pin and not self.extras and self.allows(pin.version))

    def allows(self, version: str) -> bool:
        return self.requirement.specifier.contains(version, prereleases=True)


@dataclass
class Wants:
    packages: list[Wanted] = field(default_factory=list)
    """In the file's order."""
    limits: list[str] = field(default_factory=list)
    """From `-c` files."""
    left_out: dict[str, str] = field(default_factory=dict)
    """The packages that are not installed, and why."""

    def for_linux(self, locked: Container[str] = ()) -> list[Wanted]:
        """Without those for another device or system, unless the stack has them already."""
        return [
            each
            for each in self.packages
            if each.name in locked or not each.name.startswith(NOT_FOR_EVERY_STACK)
        ]

    def remarks(self, lock: Lock) -> Iterator[str]:
        absent = {name: why for name, why in self.left_out.items() if name not in lock.pins}
        for why in dict.fromkeys(absent.values()):
            yield f"left out {listed([name for name in absent if absent[name] == why])}: {why}"


def listed(names: Sequence[str]) -> str:
    more = len(names) - _NAMES_SHOWN
    return ", ".join(names[:_NAMES_SHOWN]) + (f" and {more} more" if more > 0 else "")


def request_of(wanted: Stack | Request) -> Request:
    return wanted.request if isinstance(wanted, Stack) else wanted


def wanted_by(reading: Reading) -> Wants:
    request, wants = request_of(reading.stack), Wants()
    pins = request.keras_pins | dict(reading.pins)
    python = last_patch(reading.versions.python)
    own_indexes = all(settings.is_configured(index.url) for index in reading.indexes)
    for name in dict.fromkeys([*reading.demands, *pins]):
        if name in ("python", "tensorflow"):
            continue
        lines = [d for d in reading.demands.get(name, ()) if d.applies(reading.platform, python)]
        asked = [demand for demand in lines if not demand.constraint]
        extras = ",".join(sorted({demand.extras for demand in asked} - {""}))
        if name in pins:
            line = next((demand for demand in lines if demand.exact), None)
            wants.packages.append(Wanted(name, pins[name], "", extras, line))
        elif not lines or any(demand.optional for demand in lines):
            continue
        elif not all(demand.on_index for demand in lines):
            wants.left_out[name or "a line with no name"] = "it does not come from an index"
        elif (versions := _range(lines)) is None:
            if name != "package":  # the heading of `pip list`
                wants.left_out[name] = "its line is not a requirement"
        elif not asked:
            wants.limits.append(f"{name}{versions}")
        elif not own_indexes:
            wants.left_out[name] = "the file names an index that pip and uv are not set up with"
        elif not name.startswith(NOT_FOR_EVERY_STACK):
            wants.packages.append(Wanted(name, "", versions, extras, asked[0]))
    return wants


def _range(demands: Sequence["Demand"]) -> str | None:
    try:
        ranges = [f"=={d.exact}" if d.exact else str(d.alternatives[-1]) for d in demands]
    except BadInput:
        return None
    return ",".join(filter(None, ranges))
