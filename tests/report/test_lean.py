import shutil

from tfrepro.report.lean import LeanWorkspace
from tfrepro.workspace import Workspace


def answers(workspace):
    cells = (
        judged(issue, stack)
        for judged in (workspace.current_cell, workspace.expected_cell)
        for issue in workspace.issues
        for stack in workspace.stacks
    )
    return [cell and (cell.label, cell.outcomes, cell.runs, cell.reason) for cell in cells]


def test_it_judges_edited_scripts_as_the_whole_record_does(tmp_path):
    whole, kept = Workspace(), ["lr-silently-ignored", "shuffle-split-leak", "rnn-drops-mask"]
    shutil.copytree(whole.results, tmp_path / "matrix/results")
    for slug, edit in zip(kept, ["", "# a comment\n", "print()\n"], strict=True):
        repro = shutil.copytree(whole.repros / slug, tmp_path / "repros" / slug) / "repro.py"
        repro.write_text(repro.read_text() + edit)
    lean = LeanWorkspace(tmp_path)
    assert answers(lean) == answers(Workspace(tmp_path))
    stack = lean.stacks_by_id["tf2.15.1-py3.11"]
    assert [bool(lean.current_cell(lean.issue(s), stack)) for s in kept] == [True, True, False]


def test_equal_outcomes_of_an_issue_are_held_once(catalogue):
    cells = LeanWorkspace(catalogue).row("mended").values()
    assert len({id(cell.outcomes) for cell in cells if cell.measured}) == 2
