"""Stacks that take some of their packages from one end and the rest from the other."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import timedelta

import msgspec
from packaging.version import Version

from tfrepro.bisection.releases import has_build_for, strictly_between
from tfrepro.environments import interpreters
from tfrepro.errors import CouldNotTest
from tfrepro.locking import index
from tfrepro.locking.extras import with_missing
from tfrepro.locking.pinned import keras_of
from tfrepro.stacks.lock import TENSORFLOW_DISTRIBUTIONS, Pin
from tfrepro.stacks.stack import Request, Stack


def parts(stack: Stack) -> dict[str, Pin]:
    """Everything that can be moved, by the name that `bisect` reports."""
    lock = stack.lock
    packages = {n: pin for n, pin in lock.pins.items() if n not in TENSORFLOW_DISTRIBUTIONS}
    return {"python": Pin("python", lock.python), "tensorflow": lock.tensorflow, **packages}


@dataclass(frozen=True)
class Mixer:
    good: Stack
    bad: Stack

    @property
    def changes(self) -> list[list[str]]:
        """What differs, in an order that tends to work: a package comes before those that need
        it, and goes after them."""
        good, bad = parts(self.good), parts(self.bad)
        both = [n for n in sorted(good.keys() & bad) if good[n].version != bad[n].version]
        if (
            self.good.request.tf_keras != self.bad.request.tf_keras
            and "tf-keras" in good.keys() & bad
        ):
            both = sorted({*both, "tf-keras"})
        return [
            [name for name in both if name == "python"],
            [*sorted(bad.keys() - good), *(n for n in both if n not in ("python", "tensorflow"))],
            [name for name in both if name == "tensorflow"],
            sorted(good.keys() - bad),
        ]

    def mix(self, moved: Collection[str]) -> Stack:
        """The good end, with these as the bad end has them."""

        def source(name: str) -> Stack:
            return self.bad if name in moved else self.good

        good, bad = parts(self.good), parts(self.bad)
        pins = {n: pin for n in good | bad if (pin := (bad if n in moved else good).get(n))}
        python = source("python").lock
        for name, pin in pins.items():
            if name != "python" and source(name).lock.python_minor != python.python_minor:
                _require_build(pin, python.python_minor)
        base = source("tensorflow")
        del pins["python"]
        lock = replace(base.lock, python=python.python, pins={p.name: p for p in pins.values()})
        request = Request(
            tensorflow=base.request.tensorflow,
            python=python.python_minor,
            tf_keras=source("tf-keras").request.tf_keras,
            device=base.request.device,
        )
        return Stack(request, replace(lock, keras=keras_of(request, lock)))

    def versions(self, name: str) -> tuple[str | None, str | None]:
        """At the good and at the bad end; None where it is not installed."""
        minors = self.good.lock.python_minor, self.bad.lock.python_minor
        if name == "python" and minors[0] != minors[1]:
            return minors
        good, bad = parts(self.good).get(name), parts(self.bad).get(name)
        return good.version if good else None, bad.version if bad else None

    def releases_between(self, name: str) -> list[str]:
        good, bad = self.versions(name)
        if good is None or bad is None:
            return []
        pythons = [Version(f"3.{each}") for each in range(5, 100)]
        return strictly_between(good, bad, pythons if name == "python" else index.releases(name))


def with_release(stack: Stack, name: str, release: str) -> Stack:
    """The stack with one part changed, and with any package that only that release needs."""
    if name == "python":
        for pin in stack.lock.pins.values():
            _require_build(pin, release)
        lock = replace(stack.lock, python=interpreters.full_version(release))
        return Stack(msgspec.structs.replace(stack.request, python=release), lock)

    pin = Pin(name, release)
    _require_build(pin, stack.lock.python_minor)
    days = [
        f.uploaded for f in index.files_of(name, release, stack.lock.python_minor) if f.uploaded
    ]
    as_of = str(min(days) + timedelta(days=1)) if days else ""
    lock = replace(stack.lock.with_pins([pin]), as_of=as_of)
    stack = replace(stack, lock=replace(lock, keras=keras_of(stack.request, lock)))
    return with_missing(stack, [str(pin)], [])


def _require_build(pin: Pin, python: str) -> None:
    if not has_build_for(pin.name, pin.version, python):
        raise CouldNotTest(f"{pin.name} {pin.version} has no wheel for Python {python}")
