"""The catalogue, the locks, the record and REPORT.md of this checkout agree with each other."""

import ast
import re

import pytest

from tfrepro.matrix.measure import Measurer
from tfrepro.record.cell import FAULTS, judge
from tfrepro.report.markdown import report_files
from tfrepro.running.runner import Runner
from tfrepro.workspace import Workspace

WORKSPACE = Workspace()
each_issue = pytest.mark.parametrize("issue", WORKSPACE.issues, ids=WORKSPACE.slugs)

FOUNDING = {
    "thread-default-graph": (
        "TypeError: Cannot interpret feed_dict key as Tensor: Tensor "
        'Tensor("lstm_1_input:0", shape=(?, ?, 4), dtype=float32) is not an element of this graph.'
    ),
    "tff-missing-identity": (
        "KeyError: \"The name 'Identity:0' refers to a Tensor which does not exist. "
        "The operation, 'Identity', does not exist in the graph.\""
    ),
    "uninitialized-lstm-variable": (
        "FailedPreconditionError: Attempting to use uninitialized value lstm/LSTMCell/W_0"
    ),
    "tpu-meta-graph-import": "KeyError: 'InfeedEnqueueTuple'",
    "nested-estimator-predict": "UnknownError: IndexError: pop from empty list",
}


@each_issue
def test_cells_were_run_with_these_scripts_and_locks(issue):
    stale = [stack.id for stack in WORKSPACE.stacks if not WORKSPACE.current_cell(issue, stack)]
    assert not stale, f"run `nox -s matrix -- --all --issue {issue.slug}`"


@each_issue
def test_verdicts_follow_from_outcomes_and_none_is_a_fault(issue):
    for stack_id, cell in WORKSPACE.row(issue.slug).items():
        assert cell.verdict not in FAULTS, stack_id
        if cell.measured and cell.verdict != "flaky":
            assert judge(issue.symptoms, cell.outcomes).label == cell.label, stack_id


@each_issue
def test_it_reproduces_unless_it_has_never_had_a_gpu(issue):
    row = WORKSPACE.row(issue.slug)
    if any(cell.measured for cell in row.values()):
        assert {cell.symptom for cell in row.values()} >= {s.name for s in issue.symptoms}
        assert not issue.reported_on or row[issue.reported_on].verdict == "affected"
    else:
        assert {s.request.device for s in WORKSPACE.stacks if issue.applies_to(s)} == {"gpu"}


@each_issue
def test_no_unrelated_issue_matches_its_failures(issue):
    assert set(issue.related) <= set(WORKSPACE.slugs)
    failures = {
        cell.outcomes["repro"] for cell in WORKSPACE.row(issue.slug).values() if cell.symptom
    }
    others = [
        other.slug
        for other in WORKSPACE.issues
        if other is not issue
        and other.slug not in issue.related
        and issue.slug not in other.related
        for symptom in other.symptoms
        if symptom.kind != "hang" and any(map(symptom.matches, failures))
    ]
    assert not others


@each_issue
def test_scripts_stand_alone_and_the_fix_checks_its_result(issue):
    assert not any(re.search("tfrepro|mock|TODO", issue.text(name)) for name in issue.scripts)
    assert "assert" in issue.text("fixed") and issue.diff()
    assert not any(isinstance(node, ast.Raise) for node in ast.walk(ast.parse(issue.text("repro"))))


def test_the_report_is_not_stale():
    for path, text in report_files(WORKSPACE).items():
        assert path.read_text(encoding="utf-8") == text, "run `tfrepro report`"


def test_no_file_or_cell_is_left_over():
    ids = set(WORKSPACE.stacks_by_id)
    assert {path.stem for path in WORKSPACE.results.iterdir()} == ids
    assert {path.stem for path in (WORKSPACE.stack_folder / "locks").iterdir()} == ids
    assert all(sorted(cells) == WORKSPACE.slugs for cells in WORKSPACE.record.values())


def test_the_data_holds_nothing_of_the_machine_that_wrote_it():
    for path in WORKSPACE.results.iterdir():
        local = r"/(root|home|tmp|work)/|tfrepro-|0x[0-9a-f]{8}|\d\d:\d\d:\d\d"
        assert not re.search(local, path.read_text(encoding="utf-8")), path
    for stack in WORKSPACE.stacks:
        assert "://" not in str(stack.lock)
        assert all(pin.hashes for pin in stack.lock.pins.values()), stack.id


@pytest.mark.tensorflow
@pytest.mark.parametrize("slug", FOUNDING)
def test_a_founding_issue_fails_as_reported(slug):
    issue = WORKSPACE.issue(slug)
    stack = WORKSPACE.stacks_by_id[issue.reported_on]
    with Runner() as runner:
        cell = Measurer(WORKSPACE, runner, fresh=True).cell(issue, stack)
    assert stack.default and cell.verdict == "affected"
    assert str(cell.outcomes["repro"]).startswith(FOUNDING[slug])
    assert cell.repeats(WORKSPACE.cells(stack)[slug])
