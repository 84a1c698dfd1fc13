import numpy as np
import pytest

from tfrepro.sweep.differences import between, difference
from tfrepro.sweep.observing import Observation


def compared(made, before, after):
    return difference(made.case(), made.old, made.new, made.seen(before), made.seen(after))


@pytest.mark.parametrize(
    ("old", "new", "differs"),
    [
        ([1.0, 0.0], [1.00001, 1e-7], False),
        ([1.0, 0.0], [1.01, 0.0], True),
        ([np.nan], [np.nan], False),
        ([0.0], [np.nan], True),
        ([1, 2], [1.0, 2.0], False),
        ([1, 2], [[1, 2]], True),
        (["a"], ["b"], True),
    ],
)
def test_rounding_and_type_are_no_difference(made, old, new, differs):
    assert bool(compared(made, {"output 0": old}, {"output 0": new})) == differs


def test_an_output_is_blamed_before_its_gradient(made):
    found = compared(
        made, {"gradient 0": 1.0, "output 0": 1.0}, {"gradient 0": 2.0, "output 0": 2.0}
    )
    assert found.what == "output"


def test_samples_differ_only_by_more_than_chance(made):
    draw = np.random.default_rng(0).normal

    def differs(shift):
        return compared(made, {"sample mean": draw(0, 1, 6)}, {"sample mean": draw(shift, 1, 6)})

    assert not any(differs(0) for _ in range(500))
    assert all(differs(12) for _ in range(50))


def test_a_release_that_raises_hides_no_change(made):
    case = made.case()
    earlier = [
        (made.middle, {case: Observation(error="ValueError")}),
        (made.old, {case: made.seen({"output 0": 1.0})}),
    ]
    now = {case: made.seen({"output 0": 2.0})}
    assert [found.old for found in between(earlier, made.new, now)] == [made.old]
    assert not list(between(earlier[:1], made.new, now))
