"""The look-up against the real catalogue, on public reports."""

import tomllib
from pathlib import Path

import pytest

from tfrepro.explain.lookup import look_up
from tfrepro.workspace import Workspace

WORKSPACE = Workspace()
SAMPLES = Path(__file__).parents[1] / "samples" / "real-errors.toml"
ERRORS = tomllib.loads(SAMPLES.read_text(encoding="utf-8"))["error"]


def test_no_text_comes_from_an_issues_own_source():
    sources = {source for issue in WORKSPACE.issues for source in issue.sources}
    assert sources.isdisjoint(error["url"] for error in ERRORS)


def test_nine_in_ten_first_answers_are_right():
    known = [error for error in ERRORS if error["issues"]]
    wrong = []
    for error in known:
        first = look_up(error["text"], WORKSPACE).matches[:1]
        if not any(match.issue.slug in error["issues"] for match in first):
            wrong.append(error["url"])
    print(f"{len(known) - len(wrong)} of {len(known)} right; wrong: {wrong}")
    assert len(wrong) <= len(known) / 10


def test_no_error_that_the_catalogue_lacks_is_called_exact():
    """If a new issue explains one of these texts, name it in that text's `issues`."""
    unknown = [error for error in ERRORS if not error["issues"]]
    exact = {
        error["url"]: match.issue.slug
        for error in unknown
        for match in look_up(error["text"], WORKSPACE).matches
        if match.label == "exact"
    }
    print(f"{len(exact)} of {len(unknown)} called exact")
    assert exact == {}


FRAME = 'Traceback (most recent call last):\n  File "a.py", line 3, in <module>\n    {}\n'


@pytest.mark.parametrize(
    "text",
    [
        FRAME.format("model.load_weights('cp.ckpt')")
        + "ValueError: File format not supported: filepath=cp.ckpt. Keras 3 only supports V3 "
        "`.keras` files, `.weights.h5` files, legacy H5 format files (`.h5` extension), or Orbax",
        "ValueError: File format not supported: filepath=cp.ckpt. Keras 3 only supports V3 "
        "`.keras` and `.weights.h5` files, or legacy V1/V2 `.h5` files.",
        FRAME.format("loaded.fit(x, y)")
        + "ValueError: Unknown variable: <Variable path=dense/kernel>. This optimizer can only be "
        "called for the variables it was originally built with.",
        FRAME.format("range(2.0)")
        + "TypeError: 'float' object cannot be interpreted as an integer",
        "AttributeError: module 'numpy' has no attribute 'product'",
        "AttributeError: 'Mean' object has no attribute 'reset_states'",
        "AttributeError: module 'keras.backend' has no attribute 'image_dim_ordering'",
    ],
)
def test_no_fix_is_offered_for_another_cause_or_another_name(text):
    assert not [m.issue.slug for m in look_up(text, WORKSPACE).matches if m.offers_fix]
