"""The real catalogue's clues, against each issue's own repro."""

import pytest

from tfrepro.rules.scan import Search, scan
from tfrepro.workspace import Workspace

ISSUES = [issue for issue in Workspace().issues if issue.clues]


@pytest.mark.parametrize("issue", ISSUES, ids=lambda issue: issue.slug)
def test_the_clues_or_the_triggers_match_the_repro(issue):
    result = scan([issue.path("repro")], Search({issue.slug: issue.clues + issue.triggers}))
    assert not result.unread
    assert result.hits


def test_no_clue_matches_code_that_only_adds_constants(tmp_path):
    script = tmp_path / "add.py"
    script.write_text("import tensorflow as tf\n\nprint(tf.add(tf.constant(1), 2))\n")
    assert not scan([script], Search({issue.slug: issue.clues for issue in ISSUES})).hits
