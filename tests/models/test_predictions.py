import numpy as np

from tfrepro.models.predictions import USUAL, Outputs, blindness, compare, is_constant

ROWS = np.arange(22.0).reshape(11, 2)


def test_outputs_pair_by_name_and_the_worst_row_is_found():
    changed = ROWS.copy()
    changed[[2, 7], 0] += [0.1, 0.5]
    old = Outputs(["a", "b"], [ROWS, -ROWS])
    found = compare(old, Outputs(["b", "a"], [-ROWS, changed]), USUAL)
    assert (found.faults, found.row) == (["a: 2 of 22 values differ, by up to 0.5"], 7)


def test_another_shape_or_count_is_a_difference():
    old = Outputs(["a"], [ROWS])
    assert compare(old, Outputs(["a"], [ROWS.T]), USUAL).faults == [
        "a has the shape (2, 11), not (11, 2)"
    ]
    assert compare(old, Outputs([], []), USUAL).faults == ["0 outputs, not 1"]


def test_outputs_that_do_not_move_show_nothing():
    outputs = Outputs(["a", "b"], [ROWS, ROWS])
    assert not blindness(outputs, {"x": [ROWS + 1, ROWS + 1]})
    assert "the output b" in blindness(outputs, {"x": [ROWS + 1, ROWS + 1e-4]})
    assert "the input y" in blindness(outputs, {"x": [ROWS + 1, ROWS + 1], "y": [ROWS, ROWS]})
    assert is_constant(Outputs(["a"], [ROWS * 0]))
    assert not is_constant(outputs)
