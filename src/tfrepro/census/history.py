"""One name, member or keyword across all the stacks of the census."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from tfrepro.census.facts import MISSING, Fact, has_word
from tfrepro.census.store import Census
from tfrepro.record.ranges import Range, spans
from tfrepro.stacks.lines import Line
from tfrepro.stacks.releases import minor_name
from tfrepro.stacks.stack import Stack

Holds = Mapping[Stack, bool]
"""A stack that can say nothing is left out."""


@dataclass(frozen=True)
class History:
    census: Census
    lines: Sequence[Line]
    name: str
    any_keras: bool = False
    """For an object whose import is not known: standalone Keras stands in for `tf.keras`."""

    def of(self, name: str) -> "History":
        return replace(self, name=name)

    @cached_property
    def facts(self) -> dict[Stack, Fact]:
        """Of each stack that has the name's library, oldest first."""
        stacks = {s for line in self.lines for s in line.stacks if s.id in self.census.columns}
        found = {}
        for stack in sorted(stacks, key=age):
            name = self.name
            if self.any_keras and stack.flavour == "standalone":
                name = name.replace("tensorflow.keras", "keras", 1)
            root = name.partition(".")[0]
            # Beside tf-keras, `keras` is only the Keras 3 that TensorFlow depends on.
            aside = root == "keras" and stack.flavour == "tf-keras"
            if not aside and self.census.fact(root, stack.id).how:
                found[stack] = self.census.fact(name, stack.id)
        return found

    @cached_property
    def present(self) -> dict[Stack, Fact]:
        return {stack: fact for stack, fact in self.facts.items() if fact.how}

    def where(self, test: Callable[[Fact], object]) -> Holds:
        return {stack: bool(test(fact)) for stack, fact in self.facts.items()}

    def member(self, word: str) -> Holds:
        """Where the class or its instances have an attribute."""
        return self.where(lambda fact: has_word((*fact.members, *fact.instance), word))

    def keyword(self, word: str) -> Holds:
        """Where a call may give a keyword. `**kwargs` alone does not make it one."""
        states = {stack: fact.keyword(word) for stack, fact in self.present.items()}
        known = not {"taken", "ignored"}.isdisjoint(states.values())
        return {stack: known and states.get(stack, "refused") != "refused" for stack in self.facts}

    def replacement(self, member: str = "") -> str:
        """What to write on the newest stack in place of the name, or of a member of it."""
        return self.latest.successor(member) if member else self.latest.now

    @property
    def latest(self) -> Fact:
        newest = self.newest()
        return self.facts[newest] if newest else MISSING

    def newest(self) -> Stack | None:
        """The stack that a user gets who upgrades."""
        usual = [stack for stack in self.facts if stack.axis in ("tensorflow", "keras")]
        return next(reversed(usual or list(self.facts)), None)

    def range(self, holds: Holds) -> str:
        """Empty if it holds nowhere."""
        if self.name.partition(".")[0] == "numpy":
            return _by_numpy(holds)
        return str(Range.of(self.lines, {stack.id: each for stack, each in holds.items()}))


def age(stack: Stack) -> tuple[object, ...]:
    legacy = stack.flavour in ("tf-keras", "standalone")
    return stack.release_of("tensorflow"), not legacy, stack.release_of("keras"), stack.id


def _by_numpy(holds: Holds) -> str:
    """NumPy has no line in the matrix, and users choose it apart from TensorFlow."""
    stacks = sorted(holds, key=lambda stack: stack.release_of("numpy"))
    releases = {minor_name(stack.version_of("numpy") or "0"): holds[stack] for stack in stacks}
    names = list(releases)
    runs = spans(list(releases.values()))
    text = ", ".join(" to ".join(dict.fromkeys((names[a], names[b]))) for a, b in runs)
    return text and f"NumPy {text}"
