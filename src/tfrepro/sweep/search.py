"""One sweep: run the stacks, compare them, and confirm and shrink what nothing explains."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from threading import Event

from tfrepro.census.history import age
from tfrepro.environments import host
from tfrepro.errors import BadInput, CouldNotTest
from tfrepro.running.runner import Runner
from tfrepro.stacks.stack import Stack
from tfrepro.sweep.case import Case
from tfrepro.sweep.causes import Group, grouped
from tfrepro.sweep.differences import Difference, Observed, between, difference, reference, within
from tfrepro.sweep.explained import Explanation
from tfrepro.sweep.observing import Manner, observe
from tfrepro.sweep.plan import FIRST_RELEASE, Plan, can_sweep
from tfrepro.sweep.scripts import parse_ahead

Pair = tuple[Stack, Stack]
Progress = Callable[[str], None]


@dataclass(frozen=True)
class Finding:
    group: Group
    shrunk: Difference | None
    """None if the case agrees when it runs alone: it depends on what ran before, or on chance."""

    @property
    def example(self) -> Difference:
        return self.shrunk or self.group.simplest


@dataclass(frozen=True)
class Coverage:
    stack: Stack
    cases: int
    ran: int
    """Cases that raised no error."""
    subjects: list[str]
    missed: list[str]
    """Subjects of which no case ran."""


@dataclass
class Result:
    coverage: list[Coverage] = field(default_factory=list)
    compared: dict[Pair, int] = field(default_factory=dict)
    """How many cases ran on both stacks."""
    explained: Counter[int] = field(default_factory=Counter)
    """How many differences each explanation covered, by its position."""
    findings: list[Finding] = field(default_factory=list)


def sweep(
    plan: Plan, pairs: Sequence[Pair], explanations: Sequence[Explanation], progress: Progress
) -> Result:
    stacks = sorted({stack for pair in pairs for stack in pair}, key=age)
    for stack in stacks:
        if not can_sweep(stack):
            first = ".".join(map(str, FIRST_RELEASE))
            raise BadInput(f"{stack.id}: a sweep needs TensorFlow {first} or later, on a CPU")
    jobs: list[tuple[Stack, Manner]] = [(stack, "together") for stack in stacks]
    jobs += [(old, "backwards") for old, new in pairs if old is new]
    runs = _observe_all(plan, jobs, progress)
    observed = {stack: runs[stack, "together"] for stack in stacks}
    result = Result([_coverage(plan, stack, observed[stack]) for stack in stacks])
    found = [each for stack in stacks for each in within(stack, observed[stack])]
    before = {new: old for old, new in reversed(pairs) if old is not new}
    for old, new in pairs:
        later = runs[new, "backwards"] if old is new else observed[new]
        both = (observed[old][c].seen and later[c].seen for c in later.keys() & observed[old])
        result.compared[old, new] = sum(map(bool, both))
        if not result.compared[old, new]:
            raise CouldNotTest(f"no case ran on both {old.id} and {new.id}")
        found += between([(each, observed[each]) for each in _back_from(old, before)], new, later)
    unexplained = []
    for each in found:
        covering = [at for at, rule in enumerate(explanations) if rule.covers(each)]
        result.explained.update(covering[:1])
        unexplained += [] if covering else [each]
    groups = grouped(unexplained)
    with Runner() as runner:
        for number, group in enumerate(groups, 1):
            progress(f"confirming {number} of {len(groups)}: {group.simplest.case}")
            result.findings.append(Finding(group, _shrunk(runner, group.simplest)))
    return result


def _back_from(stack: Stack, before: Mapping[Stack, Stack]) -> Iterator[Stack]:
    yield stack
    while stack in before:
        yield (stack := before[stack])


def _observe_all(
    plan: Plan, jobs: Iterable[tuple[Stack, Manner]], progress: Progress
) -> dict[tuple[Stack, Manner], Observed]:
    cases = {job: plan.on(job[0]) for job in jobs}
    parse_ahead(case.source for case in plan.cases)
    stopping = Event()

    def report(line: str) -> None:
        if stopping.is_set():  # between two batches, with all that has run in the cache
            raise KeyboardInterrupt
        progress(line)

    def run(job: tuple[Stack, Manner]) -> Observed:
        with Runner() as runner:
            return observe(runner, job[0], cases[job], report, job[1])

    with ThreadPoolExecutor(host.cores()) as pool:
        try:
            return dict(zip(cases, pool.map(run, cases), strict=True))
        finally:
            stopping.set()


def _coverage(plan: Plan, stack: Stack, observed: Observed) -> Coverage:
    ran = [case for case, observation in observed.items() if not observation.error]
    subjects = plan.subjects_on(stack)
    missed = sorted(set(subjects) - {case.subject for case in ran})
    return Coverage(stack, len(observed), len(ran), subjects, missed)


def _shrunk(runner: Runner, found: Difference) -> Difference | None:
    """The simplest case that still differs in the same array, with each run in a new process."""

    def alone(case: Case) -> Difference | None:
        sides = ((found.old, reference(case)), (found.new, case))
        old, new = (observe(runner, s, [c], manner="alone")[c] for s, c in sides)
        again = difference(case, found.old, found.new, old, new)
        return again if again and again.what == found.what else None

    best = alone(found.case)
    while best and (better := next(filter(None, map(alone, simpler(best.case))), None)):
        best = better
    return best


def simpler(case: Case) -> Iterator[Case]:
    """With one variation less, or with a smaller batch."""
    chosen = [each for each in case.varied if each[0] != "batch:"]
    if len(chosen) > 1:
        for each in chosen:
            yield replace(case, varied=tuple(one for one in case.varied if one != each))
    if "batch:" not in case.settings and case.call.probe == "call":
        yield replace(case, varied=(*case.varied, ("batch:", "1")))
