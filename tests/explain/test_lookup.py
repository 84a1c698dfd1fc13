import json
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

LINE = "ValueError: The filename must end in `.weights.h5`. Received: filepath=mine.h5"
FRAMES = (
    'Traceback (most recent call last):\n  File "C:\\new\\train.py", line 3, in <module>\n    f()\n'
)
CONTRIB = "AttributeError: module 'tensorflow' has no attribute 'contrib'"
DECODE = "AttributeError: 'str' object has no attribute 'decode'"
UNSET = "FailedPreconditionError (see above for traceback): Attempting to use uninitialized value w"
NOISE = "2024-01-01 12:00:00 I step 7: the filename of the value is attempting nothing\n" * 3000


@pytest.mark.parametrize(
    "text",
    [
        LINE,
        FRAMES + LINE,
        (FRAMES + LINE).replace("\n", "\r\n"),
        (FRAMES + LINE).replace("\n", " "),
        LINE.replace("ValueError", "\x1b[0;31mValueError\x1b[0m"),
        json.dumps({"log": FRAMES + LINE.replace("ValueError", "\x1b[31mValueError\x1b[39m")}),
        json.dumps({"ename": "ValueError", "evalue": LINE.partition(": ")[2]}, indent=1),
        repr(ValueError(LINE.partition(": ")[2])),
        f"**{LINE.replace('`', '')}**",
        textwrap.indent(textwrap.fill(LINE, 24), "> "),
        textwrap.indent(textwrap.fill(LINE, 24), "E   "),
        LINE.replace(" ", "\xa0"),
        f"KeyError: 'a'\n\nDuring handling of the above exception, another:\n\n{FRAMES}{LINE}",
        f"{LINE}\n\nThe above exception was the direct cause:\n\n{FRAMES}OSError: no",
        f"ValueError: in user code:\n\n{'    train.py:3 step' * 400}\n{LINE.partition(': ')[2]}",
        f"{LINE}\n{NOISE}",
        f"{NOISE}{LINE}\n{NOISE}",
    ],
    ids=range(17),
)
def test_a_paste_matches_however_it_was_damaged(explain, text):
    assert explain(text) == ["suffix"]


@pytest.mark.parametrize("width", range(12, 60))
def test_a_terminal_may_wrap_inside_a_word(explain, width):
    wrapped = "\n".join(LINE[start : start + width] for start in range(0, len(LINE), width))
    assert explain(wrapped) == ["suffix"]


@pytest.mark.parametrize("offset", range(-60, 60, 7))
def test_an_error_is_found_where_two_blocks_of_a_log_meet(explain, offset):
    assert explain(f"{NOISE}{LINE}\n{NOISE[: 128_000 - 40 + offset]}") == ["suffix"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (CONTRIB.replace(" '", " \u2018").replace("'", "\u2019"), ["contrib"]),
        (f"tensorflow.python.framework.errors_impl.{UNSET}", ["unset"]),
        (f"{UNSET}\n [[Node: a = _Send[T=DT_FLOAT]]", ["unset-across-devices", "unset"]),
        (f"{LINE}\n{FRAMES}{CONTRIB}", ["contrib", "suffix"]),
        ("KeyError: 'InfeedEnqueueTuple'\nProcess finished", ["infeed"]),
        ("UnknownError: IndexError: pop from empty list", ["pop", "unset?"]),
        ("LLVM ERROR: Failed to infer result type(s).", ["abort"]),
        (DECODE, ["h5py3-str-decode?"]),
        (FRAMES.replace("train", "hdf5_format") + DECODE, ["h5py3-str-decode"]),
    ],
)
def test_exact_matches_come_last_error_first_and_then_most_specific_first(explain, text, expected):
    assert explain(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (LINE.replace("ValueError", "OSError"), ["suffix?"]),
        (LINE.partition(": ")[2], ["suffix?"]),
        (f"ValueError: other\nOSError: {LINE.partition(': ')[2]}", ["suffix?"]),
        (f'    raise ValueError("{LINE.partition(": ")[2]}")\nOSError: full', ["suffix?"]),
        ("ValueError: The filename must end in `.weig", ["suffix?"]),
        ("IndexError: pop from empty list", ["pop?"]),
        (FRAMES + DECODE, ["h5py3-str-decode?"]),
        ("Segmentation fault (core dumped)", ["segfault?"]),
    ],
)
def test_a_near_miss_is_only_related(explain, text, expected):
    assert explain(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "AttributeError: 'NoneType' object has no attribute 'shape'",
        "AttributeError: module 'os' has no attribute 'walks'",
        "ValueError: The value must be positive",
        "ValueError:",
        NOISE,
    ],
    ids=range(5),
)
def test_nothing_is_known_of_other_errors(explain, text):
    assert explain(text) == []


def test_a_flood_of_near_misses_does_not_hide_an_earlier_error(explain):
    block = f"{NOISE[:60_000]}ValueError: other\n{LINE.replace('ValueError', 'OSError')}\n"
    assert explain(f"{LINE}\n{NOISE}{block * 10}") == ["suffix"]


@given(st.text(), st.text())
def test_no_surrounding_text_hides_an_error(explain, before, after):
    assert explain(f"{before}\n{CONTRIB}\n{after}") == ["contrib"]
