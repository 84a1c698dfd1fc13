"""An exception with no message is known by its type and its traceback."""

import pytest

from tfrepro.catalogue.symptom import Symptom
from tfrepro.symptoms.match import Target, matches_in

BARE = Symptom(name="a", kind="error", summary="b", type="NotImplementedError", within="add_loss")
FRAME = 'Traceback (most recent call last):\n  File "a.py", line 3, in <module>\n    model.{}(x)\n'


@pytest.mark.parametrize(
    ("text", "fits"),
    [
        (FRAME.format("add_loss") + "NotImplementedError\n$ ls", ["EXACT"]),
        (FRAME.format("add_loss") + "NotImplementedError: ", ["EXACT"]),
        (FRAME.format("call") + "NotImplementedError", ["OTHER_PLACE"]),
        (FRAME.format("add_loss") + "NotImplementedError: not for strings", []),
        (FRAME.format("add_loss") + "    raise NotImplementedError\nKeyError: ", []),
        ("add_loss\n\nnothing was raised", []),
    ],
)
def test_only_that_exception_with_nothing_after_it_fits(text, fits):
    found = matches_in(text, [Target(None, BARE)], depth=0)
    assert [match.fit.name for match in found if match] == fits
