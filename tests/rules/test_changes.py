import pytest

from tfrepro.record.cell import Cell
from tfrepro.rules.changes import compare, standing

CELLS = {
    "a": standing(Cell("affected", "a")),
    "b": standing(Cell("affected", "b")),
    "a-fix-fails": standing(Cell("fix-fails", "a")),
    "a-flaky": standing(Cell("flaky", "a")),
    "a-with-pins": standing(Cell("affected", "a"), lacks_pins=True),
    "passes": standing(Cell("unaffected")),
    "passes-with-pins": standing(Cell("unaffected"), lacks_pins=True),
    "n/a": standing(Cell("not-applicable")),
    "not-run": standing(Cell("not-run")),
    "unexpected": standing(Cell("unexpected")),
    "missing": standing(None),
}


@pytest.mark.parametrize(
    ("before", "after", "change"),
    [
        ("passes", "a", "starts"),
        ("passes", "a-flaky", "starts"),
        ("passes", "a-fix-fails", "starts"),
        ("n/a", "a", "starts"),
        ("a-with-pins", "a", "starts"),
        ("a", "b", "changes"),
        ("a", "a-flaky", "persists"),
        ("a", "passes", "fixed"),
        ("a", "a-with-pins", "fixed"),
        ("a", "n/a", "inexpressible"),
        ("passes", "n/a", "inexpressible"),
        ("passes", "a-with-pins", "conditional"),
        ("a-with-pins", "a-with-pins", "conditional"),
        ("a-with-pins", "passes-with-pins", "none"),
        ("a-with-pins", "n/a", "none"),
        ("n/a", "n/a", "none"),
        ("not-run", "a", "unknown"),
        ("not-run", "passes", "none"),
    ],
)
def test_the_rule(before, after, change):
    assert compare(CELLS[before], CELLS[after]) == change


@pytest.mark.parametrize("before", CELLS)
@pytest.mark.parametrize("after", ["not-run", "unexpected", "missing"])
def test_a_target_that_proves_nothing_is_never_a_pass(before, after):
    assert compare(CELLS[before], CELLS[after]) == "unknown"
