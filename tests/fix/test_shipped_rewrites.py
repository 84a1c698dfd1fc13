"""Each entry's rewrite, on its own repro.py, and then for real on a stack that has the issue."""

from functools import cache

import pytest

from tfrepro.fix.changes import Change
from tfrepro.gate.assess import Assessment
from tfrepro.matrix.measure import script_stack
from tfrepro.rules.judge import Move
from tfrepro.rules.rewrites.edits import together
from tfrepro.rules.side import Side
from tfrepro.running.runner import Runner
from tfrepro.stacks.spec import read
from tfrepro.workspace import Workspace

WORKSPACE = Workspace()
ISSUES = [issue for issue in WORKSPACE.issues if issue.rewrites]
TARGETS = [
    "tf2.15.1-py3.11",
    "tf2.22.1-py3.13",
    "tf2.22.1-keras3.15.1-py3.13",
    "tf2.22.1-tfkeras2.22.0-py3.13",
    "tf2.17.1-py3.11",
    "tf2.10.1-py3.10",
]
"""Few, since each must be built."""
SOURCES = [*TARGETS, "tf2.5.3-py3.9", "tf1.15.5-py3.7", "tf1.14.0-py3.7", "tf1.12.3-py3.6"]


@cache
def side(stack_id):
    return Side(WORKSPACE, read(stack_id, WORKSPACE.stacks))


def move_that_brings(issue):
    moves = (Move(WORKSPACE, side(old), side(new)) for new in TARGETS for old in SOURCES)
    return next(move for move in moves if move.change(issue) == "starts")


def rewritten(issue, move, file):
    """With the edits that are only to consider too."""
    file.write_bytes(issue.code["repro"])
    change = Change.of(file)
    for _ in range(5):
        file.write_bytes(change.new)
        report = Assessment(move, [str(file)]).report()
        items = [*report["findings"], *report["unseen"]]
        edits = [item.edit for item in items if item.edit and item.issue.slug == issue.slug]
        if not edits:
            assert issue.slug not in {item.issue.slug for item in report["findings"]}
            return change.new
        change.make(change.source.digest, together(edits)[1])
    pytest.fail("each edit brings another")


@pytest.fixture(scope="module")
def runner():
    with Runner() as runner:
        yield runner


def test_at_least_fifty_entries_have_a_rewrite():
    assert len(ISSUES) >= 50


@pytest.mark.tensorflow
@pytest.mark.parametrize("issue", ISSUES, ids=lambda issue: issue.slug)
def test_the_rewritten_repro_passes_where_the_repro_fails(issue, runner, tmp_path):
    move, file, made = move_that_brings(issue), tmp_path / "repro.py", None
    stack = move.after.stack
    assert WORKSPACE.current_cell(issue, stack).symptom
    assert rewritten(issue, move, file) != issue.code["repro"]
    if "make" in issue.scripts:
        made = tmp_path / "made"
        maker = script_stack(WORKSPACE, issue, "make", stack)
        runner.run_script(maker, issue.path("make"), keep=made)
    run = runner.run_script(script_stack(WORKSPACE, issue, "repro", stack), file, inputs=made)
    assert run.outcome.status == "passed", f"{stack.id}\n{file.read_text()}\n{run.output[-1500:]}"
