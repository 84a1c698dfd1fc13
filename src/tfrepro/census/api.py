"""The API of any stack, put together from the columns of the census that speak for its parts."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from tfrepro.census.facts import MISSING, Fact
from tfrepro.census.store import Census
from tfrepro.stacks.releases import minor
from tfrepro.stacks.stack import Stack

TF_KERAS = "tensorflow.keras"
PARTS = ("tensorflow", TF_KERAS, "keras", "tf_keras", "numpy")
_V1 = "tensorflow.compat.v1"
_IN_TF_KERAS = re.compile(r"tensorflow(\.compat\.v\d)*\.keras\b")


def part_of(name: str) -> str:
    return TF_KERAS if _IN_TF_KERAS.match(name) else name.partition(".")[0]


@dataclass(frozen=True, eq=False)
class Api:
    census: Census
    columns: Mapping[str, str]
    """A stack's id for each of `PARTS` of which something is known."""
    spells_v1: bool = False
    """Whether `tf.compat.v1` is `tf` itself where it is missing. Code that was moved from such a
    release is then still judged against what it meant there."""
    _facts: dict[str, Fact] = field(default_factory=dict)

    @classmethod
    def taken_on(cls, census: Census, stack_id: str) -> "Api":
        parts = PARTS if stack_id in census.columns else ()
        there = (part for part in parts if census.fact(part.partition(".")[0], stack_id).how)
        return cls(census, dict.fromkeys(there, stack_id))

    def covers(self, name: str) -> bool:
        return part_of(name) in self.columns

    def fact(self, name: str) -> Fact:
        if name not in self._facts:
            column = self.columns.get(part_of(name))
            own = name
            if (
                column
                and self.spells_v1
                and name.startswith(_V1)
                and not self.census.fact(_V1, column).how
            ):
                own = name.replace(_V1, "tensorflow")
            self._facts[name] = self.census.fact(own, column) if column else MISSING
        return self._facts[name]

    def first_missing(self, name: str, modules: int = 0) -> str:
        """The shortest start of a name that is known to fail, with `modules` words imported."""
        words = name.split(".")
        for count in range(2, len(words) + 1):
            start = ".".join(words[:count])
            how = self.fact(start).how
            if not how or (count <= modules and "i" not in how):
                return start if self.covers(start) and self.census.knows(start) else ""
        return ""

    def has(self, name: str) -> bool | None:
        return False if self.first_missing(name) else bool(self.fact(name).how) or None


def api_of(
    stack: Stack,
    stacks: Sequence[Stack],
    census: Census,
    *,
    legacy: bool = False,
    as_source: bool = False,
) -> Api:
    """Each part comes from the most alike stack that has the same minor release of it.

    With `legacy`, `tf.keras` is tf-keras. With `as_source`, a stack that has no `keras` package
    is taken to have the standalone Keras of its time.
    """
    flavour = "tf-keras" if legacy else stack.flavour
    release = stack.release_of("tensorflow")
    taken = sorted(
        (each for each in stacks if each.id in census.columns),
        key=lambda each: (each.id != stack.id, each.flavour != flavour, each.axis != "tensorflow"),
    )
    same_release = [each for each in taken if each.release_of("tensorflow") == release]

    def first(test: Callable[[Stack], object]) -> Stack | None:
        return next(filter(test, [*same_release, *taken]), None)

    def with_the_same(package: str, test: Callable[[Stack], object] = bool) -> Stack | None:
        own = _release(stack, package)
        return first(lambda s: _release(s, package) == own and test(s)) if own else None

    tensorflow = next(iter(same_release), None)
    tf_keras = next((each for each in same_release if each.flavour == "tf-keras"), None)
    keras = with_the_same("keras") or (with_the_same("keras-nightly") and tensorflow)
    if as_source and not _release(stack, "keras") and not keras:
        earlier = (
            s for s in stacks if s.axis == "standalone" and s.release_of("tensorflow") <= release
        )
        keras = next((s for s in reversed(list(earlier)) if s.id in census.columns), None)
    inner = tf_keras if flavour == "tf-keras" else tensorflow
    if flavour == "keras3":
        inner = with_the_same("keras", lambda each: each.flavour == "keras3")
    chosen = (tensorflow, inner, keras, tf_keras, with_the_same("numpy"))
    columns = {part: s.id for part, s in zip(PARTS, chosen, strict=True) if s}
    return Api(census, columns, spells_v1=as_source)


def _release(stack: Stack, package: str) -> tuple[int, ...]:
    pin = stack.lock.pins.get(package)
    return minor(pin.version) if pin else ()
