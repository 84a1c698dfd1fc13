import pytest

from tfrepro.errors import BadInput
from tfrepro.sweep.explained import Explanation, explanations_of, read_explanations
from tfrepro.sweep.plan import Plan
from tfrepro.sweep.subjects import matches


def test_an_explanation_holds_only_across_its_release(made):
    rule = Explanation(["Dense"], at=["keras 3.0"], reason="why")
    case = made.case()
    assert rule.covers(made.differing(case))
    assert rule.covers(made.differing(case, old=made.new, new=made.old))
    assert not rule.covers(made.differing(case, old=made.old, new=made.middle))
    assert not rule.covers(made.differing(made.case("keras.layers.EinsumDense")))


def test_it_holds_only_for_its_variations_and_arrays(made):
    rule = Explanation(["*"], ["mask:* & axis=1"], ["mask"], ["keras 3.0"], reason="why")
    case = made.case("k.A", "axis=1", "mask:")
    assert rule.covers(made.differing(case, "mask"))
    assert not rule.covers(made.differing(case, "output 0"))
    assert not rule.covers(made.differing(made.case("k.A", "mask:"), "mask"))


def test_a_fault_that_returns_after_its_fix_is_new(made):
    rule = Explanation(["Dense"], ways=["config"], until="keras 3.0", reason="why")
    case = made.case(way="config")
    assert rule.covers(made.differing(case, old=made.middle, new=made.middle))
    assert not rule.covers(made.differing(case, old=made.new, new=made.new))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('at = ["keras 3.0"]', "either an `entry` or a `reason`"),
        ('reason = "why"', "either `at` or `ways`"),
        ('at = ["3.0"]\nreason = "why"', "at"),
        ('at = ["keras 3.0"]\nentry = "gone"', "there is no issue 'gone'"),
    ],
)
def test_a_faulty_file_is_refused(tmp_path, text, message):
    path = tmp_path / "sweep.toml"
    path.write_text(f'[[difference]]\nsubjects = ["Dense"]\n{text}\n')
    with pytest.raises(BadInput, match=message):
        read_explanations(path, ["there"])


def test_the_shipped_file_names_real_subjects_and_every_issue_that_the_sweep_found(made):
    workspace = made.workspace
    explanations = explanations_of(workspace)
    names = {case.subject for case in Plan(workspace.census, workspace.stacks).cases}
    for pattern in {pattern for each in explanations for pattern in each.subjects}:
        assert any(matches(name, [f"{{,*.}}{pattern}"]) for name in names), pattern
    found = {issue.slug for issue in workspace.issues if issue.found_by == "sweep"}
    assert found <= {each.entry for each in explanations}
