"""The census of new stacks. The answers of the environments are made up; the store is real."""

import pytest

from tfrepro.census.facts import Fact
from tfrepro.census.store import Column, write_census
from tfrepro.census.taking import Answer
from tfrepro.errors import CouldNotTest, Exit
from tfrepro.watch import adding, census
from tfrepro.workspace import Workspace

OLD, NEW = "tf2.2.0-py3.11", "tf2.3.0-py3.11"
NAMES = {
    OLD: {"": "", ".gone": "", ".changed": "x", ".python.hidden": ""},
    NEW: {"": "", ".changed": "x|y=", **{f".new{number}": "" for number in range(6)}},
}


@pytest.fixture
def events(world, monkeypatch):
    """What was done, in order. The census has all stacks but the newest."""
    done, workspace = [], Workspace(world.root)
    known = {f"tensorflow{name}": Fact("a", text) for name, text in NAMES[OLD].items()}
    columns = [(Column(s.id, s.lock.fingerprint, None), known) for s in workspace.stacks[:-1]]
    write_census(workspace.census.folder, columns)

    def take(stacks, questions, progress):
        done.append("census")
        for stack in stacks:
            yield stack, {f"tensorflow{n}": Answer("a", s) for n, s in NAMES[stack.id].items()}

    monkeypatch.setattr("tfrepro.census.updating.take", take)
    monkeypatch.setattr(census, "update_wheels", lambda folder: done.append("wheels"))
    monkeypatch.setattr(census.store, "remove", lambda slot: done.append("drop"))
    monkeypatch.setenv("TFREPRO_CACHE", str(world.cache))
    return done


def test_a_stack_that_the_census_lacks_is_taken_once_and_compared(world, events, capsys):
    assert census.catch_up(world.root, drop=False) == {Exit.OK}
    assert capsys.readouterr().out.splitlines() == [
        f"Census of {NEW}",
        f"  1 name gone since {OLD}: tensorflow.gone",
        f"  6 names new since {OLD}: {', '.join(f'tensorflow.new{n}' for n in range(5))}, ...",
        f"  1 signature changed since {OLD}: tensorflow.changed",
    ]
    assert Workspace(world.root).census.fact("tensorflow.new5", NEW).how
    census.catch_up(world.root, drop=False)
    assert events == ["census", "wheels", "wheels"]


def test_the_census_comes_before_the_run_that_drops_the_environment(world, events, monkeypatch):
    monkeypatch.setattr(adding.Session, "measure", lambda self: events.append("measure"))
    monkeypatch.setattr(adding.Session, "record", lambda self: None)
    adding._record(Workspace(world.root), NEW, drop=False)
    assert events == ["census", "measure"]


def test_a_census_that_fails_changes_nothing(world, events, monkeypatch, capsys):
    def fail(*arguments):
        raise CouldNotTest("it crashed")

    monkeypatch.setattr("tfrepro.census.updating.take", fail)
    before = world.files()
    assert census.catch_up(world.root, drop=False) == {Exit.COULD_NOT_TEST}
    assert "it crashed" in capsys.readouterr().out
    assert (world.files(), events) == (before, ["wheels"])


def test_a_catalogue_without_a_census_gets_none(world):
    before = world.files()
    assert census.take(world.root, NEW, drop_base=False) == Exit.OK
    assert world.files() == before
