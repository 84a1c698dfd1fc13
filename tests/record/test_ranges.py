import pytest
from hypothesis import given
from hypothesis import strategies as st

from tfrepro.record import ranges
from tfrepro.record.cell import Cell
from tfrepro.stacks.lines import lines
from tfrepro.stacks.lock import Lock, Pin
from tfrepro.stacks.stack import Request, Stack

CELLS = {"X": Cell("affected", "s"), ".": Cell("unaffected"), "?": Cell("not-run")}


def stack(version, axis="tensorflow", python="3.11"):
    lock = Lock(f"{python}.1", {"tensorflow": Pin("tensorflow", version)}, keras="2.0")
    return Stack(Request(tensorflow=version, python=python), lock, axis)


STACKS = [*(stack(f"2.{n}.0") for n in (8, 9, 10, 11)), stack("2.9.0", "python", "3.8")]


def row(marks):
    return {s.id: CELLS[mark] for s, mark in zip(STACKS, marks, strict=True) if mark != " "}


@pytest.mark.parametrize(
    ("marks", "text"),
    [
        (".....", ""),
        ("XX..X", "TensorFlow <=2.9"),
        ("..XX.", "TensorFlow >=2.10"),
        (".XX.X", "TensorFlow 2.9 to 2.10"),
        (".X?XX", "TensorFlow 2.9, >=2.11"),
        (".X XX", "TensorFlow 2.9, >=2.11"),
        ("XXXXX", "TensorFlow 2.8 to 2.11"),
        ("....X", "Python 3.8 (TF 2.9.0)"),
    ],
)
def test_describe(marks, text):
    assert str(ranges.Range(lines(STACKS), row(marks))) == text


def test_edges():
    found = [(a.id, b.id) for a, b in ranges.edges(lines(STACKS), row(".XXX."))]
    assert found == [("tf2.8.0-py3.11", "tf2.9.0-py3.11"), ("tf2.9.0-py3.11", "tf2.9.0-py3.8")]


@given(st.lists(st.booleans()))
def test_spans_cover_exactly_what_is_true_and_never_touch(flags):
    spans = ranges.spans(flags)
    covered = [i for first, last in spans for i in range(first, last + 1)]
    assert covered == [i for i, flag in enumerate(flags) if flag]
    assert all(last + 1 not in covered for _, last in spans)
