"""What `issue.toml` says about one script."""

import re
from functools import cache

import msgspec

from tfrepro.stacks.lock import TENSORFLOW_DISTRIBUTIONS, Pin


class Script(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    summary: str = ""
    pins: tuple[str, ...] = ()
    on: str | None = None

    def __post_init__(self) -> None:
        for pin in self.pins_for(None):
            if pin.name in TENSORFLOW_DISTRIBUTIONS:
                raise ValueError("`pins` cannot change TensorFlow; name a stack with `on`")

    def pins_for(self, python: str | None) -> list[Pin]:
        """The pins whose markers allow a Python, given as `3.11`. With None, all of them."""
        return _pins_for(self.pins, python) if self.pins else []


@cache
def _pins_for(texts: tuple[str, ...], python: str | None) -> list[Pin]:
    from packaging.requirements import Requirement  # slow to import, and most have no pins
    from packaging.utils import canonicalize_name

    pins = []
    for requirement in map(Requirement, texts):
        exact = re.fullmatch(r"==([^,*=]+)", str(requirement.specifier))
        if not exact:
            raise ValueError(f"`pins` must be exact, as name==version, not '{requirement}'")
        marker = requirement.marker
        if not (python and marker) or marker.evaluate({"python_version": python}):
            pins.append(Pin(canonicalize_name(requirement.name), exact[1]))
    return pins
