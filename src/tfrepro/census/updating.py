"""Bringing the stored census up to date with the matrix."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import pairwise

import msgspec

from tfrepro.census.facts import MISSING, Fact
from tfrepro.census.moves import Aliases
from tfrepro.census.store import Census, Column, write_census
from tfrepro.census.taking import Answer, Answers, Questions, take
from tfrepro.stacks.lines import lines, release_stack
from tfrepro.stacks.stack import Stack


def due(census: Census, stacks: Sequence[Stack]) -> list[Stack]:
    """The CPU stacks that the census lacks, or took with another lock."""
    taken = {(column.id, column.lock) for column in census.columns.values()}
    on_cpu = (stack for stack in stacks if stack.request.device == "cpu")
    return [stack for stack in on_cpu if (stack.id, stack.lock.fingerprint) not in taken]


def bases(stacks: Sequence[Stack]) -> dict[str, Stack]:
    """The stack that each is most like: the one before it on its line, or its release's own."""
    found = {s.id: own for s in stacks if (own := release_stack(stacks, s.request.tensorflow))}
    for line in lines(stacks):
        if line.ordered:
            mine = [stack for stack in line.stacks if stack.axis == line.axis]
            found |= {new.id: old for old, new in pairwise(mine)}
    return {id: base for id, base in found.items() if base.id != id}


def update(
    census: Census,
    stacks: Sequence[Stack],
    wanted: Sequence[Stack],
    progress: Callable[[str], None],
) -> None:
    """Take some stacks, and keep the others. Their bases run too, to show what names moved."""
    base_of = bases(stacks)
    running = {*wanted, *(base_of[stack.id] for stack in wanted if stack.id in base_of)}
    questions = Questions()
    for column in census.columns.keys() - {stack.id for stack in running}:
        questions.learn(pair for pair in census.facts(column) if pair[1].how)
    aliases, taken = Aliases(), dict[str, Answers]()
    shared: dict[Answer, Answer] = {}  # stacks differ little, and all are held at once
    for stack, answers in take([s for s in stacks if s in running], questions, progress):
        aliases.learn(answers)
        taken[stack.id] = {name: _slim(answer, shared) for name, answer in answers.items()}

    def stored(stack_id: str) -> dict[str, Fact]:
        return dict(census.facts(stack_id)) if stack_id in census.columns else {}

    def columns() -> Iterator[tuple[Column, Mapping[str, Fact]]]:
        order = {id: at for at, id in enumerate(census.columns)}
        kept = [stack for stack in stacks if stack in wanted or stack.id in order]
        kept.sort(key=lambda stack: (order.get(stack.id, len(order)), stack.axis != "tensorflow"))
        written = set()
        for stack in kept:
            old = census.columns.get(stack.id)
            base = old.base if old else stack.id in base_of and base_of[stack.id].id
            base = base if base and base in written else None
            written.add(stack.id)
            if old and stack not in wanted:
                yield old._replace(base=base), stored(stack.id)
                continue
            earlier = stored(base) if base and base_of.get(stack.id) not in wanted else {}
            inherited = {name: fact.now for name, fact in earlier.items() if fact.now}
            facts = {name: _as_fact(answer) for name, answer in taken[stack.id].items()}
            for name, now in aliases.replacements(taken[stack.id], inherited).items():
                facts[name] = msgspec.structs.replace(facts.get(name, MISSING), now=now)
            yield Column(stack.id, stack.lock.fingerprint, base), facts

    write_census(census.folder, columns())


def _slim(answer: Answer, shared: dict[Answer, Answer]) -> Answer:
    plain = msgspec.structs.replace(answer, identity=None)
    return msgspec.structs.replace(shared.setdefault(plain, plain), identity=answer.identity)


def _as_fact(answer: Answer) -> Fact:
    fact = Fact(*msgspec.structs.astuple(answer)[: len(Fact.__struct_fields__)])
    # With what it inherits last, an instance's list is stored as the end of its class's.
    own_first = sorted(fact.instance, key=fact.members.__contains__)
    return msgspec.structs.replace(fact, instance=tuple(own_first))
