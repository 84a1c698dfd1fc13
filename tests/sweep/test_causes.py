from tfrepro.sweep.causes import grouped
from tfrepro.sweep.search import simpler


def groups(made, *cases):
    found = grouped(made.differing(made.case(*case)) for case in cases)
    return [[str(each.case).split(".")[-1] for each in group.differences] for group in found]


def test_a_mixture_is_put_down_to_the_variation_that_differs_alone(made):
    cases = [("k.A", "axis=1", "bias=0"), ("k.A", "axis=1"), ("k.A", "rate=2")]
    assert groups(made, *cases) == [["A(axis=1)", "A(axis=1, bias=0)"], ["A(rate=2)"]]


def test_names_share_a_cause_in_a_mask_but_not_in_their_inputs(made):
    assert len(groups(made, ("k.A", "mask:"), ("k.B", "mask:"))) == 1
    assert len(groups(made, ("k.A", "inputs:"), ("k.B", "inputs:"))) == 2


def test_shrinking_drops_each_variation_and_then_ends(made):
    case = made.case("k.A", "axis=1", "bias=0")
    assert [each.labels for each in simpler(case)] == [
        ["bias=0"],
        ["axis=1"],
        ["axis=1", "bias=0", "batch:1"],
    ]
    assert not list(simpler(made.case("k.A", "axis=1", "batch:")))
