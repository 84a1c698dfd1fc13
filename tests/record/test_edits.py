"""A cell outlives every edit that cannot change what its scripts did."""

import pytest
from toy_world import ISSUE, REPRO

from tfrepro.catalogue.behaviour import behaviour
from tfrepro.workspace import Workspace

ADVICE = '[scripts.advice_wait]\nsummary = "Wait."\n'


def cell(world):
    workspace = Workspace(world.root)
    return workspace.current_cell(workspace.issue("miscount"), workspace.stacks[1])


@pytest.fixture
def recorded(world):
    world.add("miscount", ADVICE, advice_wait="pass\n")
    world.run("matrix")
    return world.root / "repros" / "miscount"


def test_a_comment_or_a_layout_voids_nothing(world, recorded):
    (recorded / "repro.py").write_text(f'"""Why."""\n# How.\n{REPRO.replace("()", "( )")}\n\n')
    assert cell(world).label == "affected (miscount)"
    world.index.stop()
    assert "measuring" not in world.run("matrix", "--check")


def test_stored_outcomes_are_judged_by_an_edited_pattern(world, recorded):
    (recorded / "issue.toml").write_text(ISSUE.replace('cannot count"\n', 'cannot"\n') + ADVICE)
    assert cell(world).verdict == "affected"
    (recorded / "issue.toml").write_text(ISSUE.replace('= "cannot count"', '= "typo"') + ADVICE)
    assert cell(world).verdict == "unexpected"
    world.add("other")
    world.run("matrix", "--issue", "other")  # which must not store that judgement
    (recorded / "issue.toml").write_text(ISSUE + ADVICE)
    assert set(cell(world).outcomes) == {"repro", "fixed", "advice_wait"}


def test_edited_advice_voids_only_its_own_outcome(world, recorded):
    (recorded / "advice_wait.py").write_text("raise SystemExit(1)\n")
    assert (cell(world).verdict, set(cell(world).outcomes)) == ("affected", {"repro", "fixed"})
    world.run("matrix", "--check", status=1)


@pytest.mark.parametrize("script", ["repro", "fixed"])
def test_other_code_voids_the_cell(world, recorded, script):
    (recorded / f"{script}.py").write_text("import os\n")
    assert cell(world) is None


def test_a_fingerprint_is_the_same_on_every_python():
    assert behaviour(b"def f(a, *, b=u'x'):\n    return [a for a in b]\n") == "02b3a2900ff8c264"
