"""Checks that an issue holds over the ranges that it declares for its scripts' constants."""

import ast
import shutil
from collections.abc import Callable, Mapping
from pathlib import Path
from random import Random

import hypothesis
from hypothesis import strategies
from hypothesis.errors import NoSuchExample

from tfrepro.catalogue.issue import Issue, read_issue
from tfrepro.errors import BadInput, CouldNotTest
from tfrepro.matrix.measure import Measurer
from tfrepro.record.cell import Cell
from tfrepro.scratch import scratch
from tfrepro.stacks.stack import Stack
from tfrepro.workspace import Workspace

Values = dict[str, int]


def check(
    measurer: Measurer, issue: Issue, stack: Stack, examples: int, seed: int
) -> tuple[dict[str, Cell], str | None]:
    """The cell for each set of values that was tried, and the smallest set that fails."""
    cells: dict[str, Cell] = {}

    def holds(values: Values) -> bool:
        if _spelled(values) not in cells:
            cells[_spelled(values)] = measure_with(measurer, issue, stack, values)
        return cells[_spelled(values)].verdict == "affected"

    # Outside Hypothesis, which would treat a stack that cannot be built as a case to shrink.
    largest = {name: high for name, (_, high) in issue.constants.items()}
    fallback = None if holds(largest) else largest
    failing = counter_example(issue.constants, holds, examples, seed) or fallback
    return cells, _spelled(failing) if failing else None


def _spelled(values: Values) -> str:
    return ", ".join(f"{name} = {value}" for name, value in sorted(values.items()))


def counter_example(
    ranges: Mapping[str, tuple[int, int]], holds: Callable[[Values], bool], examples: int, seed: int
) -> Values | None:
    """The smallest values found for which `holds` is false."""
    values = strategies.fixed_dictionaries(
        {name: strategies.integers(low, high) for name, (low, high) in ranges.items()}
    )
    settings = hypothesis.settings(max_examples=examples, database=None, deadline=None)
    try:
        return hypothesis.find(
            values, lambda drawn: not holds(drawn), settings=settings, random=Random(seed)
        )
    except NoSuchExample:
        return None


def with_constants(source: str, values: Values) -> tuple[str, set[str]]:
    """A script with its top-level `NAME = number` lines rewritten, and the names that it had."""
    lines = source.encode().splitlines(keepends=True)
    found = set()
    for node in reversed(ast.parse(source).body):
        match node:
            case ast.Assign([ast.Name(name)], ast.Constant() as number) if name in values:
                line = lines[number.lineno - 1]
                before, after = line[: number.col_offset], line[number.end_col_offset :]
                lines[number.lineno - 1] = b"%b%d%b" % (before, values[name], after)
                found.add(name)
    return b"".join(lines).decode(), found


def affected_stack(workspace: Workspace, issue: Issue) -> Stack:
    """The reported stack, or else a default one, or else the newest, among those affected."""
    row = workspace.row(issue.slug)
    affected = [workspace.stacks_by_id[id] for id in row if row[id].verdict == "affected"]
    if not affected:
        raise CouldNotTest("the record has no stack on which it is affected")
    return max(reversed(affected), key=lambda stack: (stack.id == issue.reported_on, stack.default))


def measure_with(measurer: Measurer, issue: Issue, stack: Stack, values: Values) -> Cell:
    with scratch() as top:
        folder = Path(shutil.copytree(issue.folder, top / issue.slug))
        for script in issue.scripts:
            text, found = with_constants(issue.text(script), values)
            (folder / f"{script}.py").write_text(text, encoding="utf-8")
            if script in ("repro", "fixed") and (missing := sorted(values.keys() - found)):
                raise BadInput(f"{issue.path(script)} has no line `{missing[0]} = <number>`")
        varied = read_issue(folder)
        for advice in issue.advice:  # the property is about the repro and the fix
            del varied.scripts[advice]
        return measurer.measure(varied, stack)
