import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis.extra import numpy as arrays

from tfrepro.numerics.arrays import Tolerance, gap

EXACT = Tolerance()


@settings(derandomize=True, max_examples=60, deadline=None)
@given(arrays.arrays(arrays.floating_dtypes() | arrays.integer_dtypes(), arrays.array_shapes()))
def test_an_array_equals_itself(array):
    found = gap(array, array.copy(), EXACT)
    assert not found
    assert found.size == 0


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ([1.0, 2.0], [1.0, 2.5], "1 of 2 values differ, by up to 0.5"),
        ([1.0, 2.0], [1.0, np.nan], "1 of 2 values differ, some as NaN or infinity"),
        ([np.inf], [-np.inf], "1 of 1 values differ, some as NaN or infinity"),
        ([1.0, 2.0], [[1.0, 2.0]], "the shape is (1, 2), not (2,)"),
        ([b"a", b"b"], [b"a", b"c"], "1 of 2 values differ"),
        ([b"1"], [1.0], "1 of 1 values differ"),
        (np.uint8([3]), np.uint8([5]), "1 of 1 values differ, by up to 2"),
        ([2**62], [2**62 + 1], "1 of 1 values differ"),
    ],
)
def test_a_difference_is_described(old, new, words):
    found = gap(old, new, Tolerance(absolute=0.1))
    assert found
    assert found.size > 0
    assert str(found) == words


def test_a_small_value_may_move_by_a_share_of_the_largest():
    old, new = [1000.0, 0.0], [1000.0, 0.01]
    assert gap(old, new, Tolerance(of_value=1e-4))
    assert not gap(old, new, Tolerance(of_largest=1e-4))


def test_measured_noise_widens_the_tolerance():
    tolerance = EXACT.above(gap([1.0], [1.001], EXACT), margin=10)
    assert not gap([1.0], [1.005], tolerance)
    assert gap([1.0], [1.05], tolerance)
