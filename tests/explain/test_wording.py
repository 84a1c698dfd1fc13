import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tfrepro.symptoms.wordings import letters, loosened, wordings, words

PATTERNS = [
    r"Descriptors cannot (not )?be created",
    r"(fit|predict)\(\) got '(workers|use_[a-z]+)'|key '[^' ]+' is `bad`",
    r"^u?'Infeed'$|shape \(2, ([0-9]+)\) and \(\1,\) ?differ",
    r"this __dict__ descriptor",
]


def test_wordings_spell_out_the_alternatives():
    found = wordings(r"no (module|name) '\w+'( here)?")
    assert {each.pieces for each in found} == {
        (f"no {noun} '", f"'{ending}") for noun in ("module", "name") for ending in ("", " here")
    }


@pytest.mark.parametrize("pattern", PATTERNS)
@given(data=st.data())
def test_the_quick_tests_never_reject_what_the_pattern_matches(pattern, data):
    message = data.draw(st.from_regex(re.compile(pattern)))
    assert any(
        each.occurs_in(letters(message)) and each.whole_words <= set(words(message))
        for each in wordings(pattern)
    )
    assert loosened(pattern).search(message)


def test_loosening_keeps_what_a_pattern_rules_out():
    pattern = loosened("reading variable (?!_Anonymous)")
    assert pattern.search("readingvariable w")
    assert not pattern.search("reading variable _Anonymous1")
