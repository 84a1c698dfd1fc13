"""The real command, with toy packages."""

import pytest

from tfrepro.stacks.lock import Lock
from tfrepro.workspace import Workspace

STACK = "tf2.15.0-py3.11"
BROKEN = "raise ImportError('too new')\n"


@pytest.fixture
def table(world):
    pins = {"tensorflow": world.index.publish("tensorflow", "2.15.0")}
    world.lock("2.15.0").write_text(str(Lock(world.python, pins, "2024-01-01", "2.15", 1)))
    with (world.root / "matrix" / "stacks.toml").open("a") as stacks:
        stacks.write('[[stack]]\naxis = "tensorflow"\ntensorflow = "2.15.0"\npython = "3.11"\n')
    folder = world.root / "matrix" / "companions"
    (folder / "uses").mkdir(parents=True)
    (folder / "packages.toml").write_text(
        '[[package]]\nname = "toy"\nmodule = "toy"\nuse = "count"'
    )
    (folder / "uses" / "use_toy.py").write_text("import toy\n\ntoy.count()\n")
    return folder


def tries(world):
    workspace = Workspace(world.root)
    table = workspace.companions
    cell = table.cell(table.packages[0], workspace.stacks_by_id[STACK])
    return cell and [(each.version, each.failed_at, *each.needs) for each in cell.tries]


def test_it_records_the_newest_that_works_and_how_later_ones_fail(world, table):
    world.index.publish("toy", "1.0")
    world.index.publish("toy", "2.2")  # it cannot count
    world.index.publish("toy", "3.0", code=BROKEN)
    world.index.publish("toy", "4.0", needs=["tensorflow>=2.16"])
    assert f"toy on {STACK}: 1.0 works" in world.run("companions")
    assert tries(world) == [("4.0", "install"), ("3.0", "import"), ("2.2", "use"), ("1.0", None)]
    assert not list((world.cache / "envs").iterdir())
    assert "| toy | 1.0 |" in (world.root / "REPORT.md").read_text()
    assert "2.15: 4.0 does not install" in world.run("show", "toy")

    assert "up to date" in world.run("watch", "--only", "companions")
    world.index.publish("toy", "5.0")
    assert "5.0 works" in world.run("watch", "--only", "companions")
    (table / "uses" / "use_toy.py").write_text("import toy\n\ntoy.other()\n")
    assert tries(world) is None


def test_an_undeclared_dependency_is_added_and_named(world, table):
    world.index.publish("toy", "1.0", code="import tensorboard\n")
    world.index.publish("tensorboard", "1.0")
    world.run("companions")
    assert tries(world) == [("1.0", "import"), ("1.0", None, "tensorboard")]


def test_what_could_not_be_tried_is_not_recorded(world, table):
    assert "no release of toy" in world.run("companions", status=3)
    assert "has no package 'tyo'" in world.run("companions", "tyo", status=2)
    assert "is no column" in world.run("companions", "--on", "2.2", status=2)
    assert tries(world) is None


def test_an_old_release_is_tried_where_it_works_on_a_neighbour(world, table):
    pins = {"tensorflow": world.index.publish("tensorflow", "2.10.0", day="2020-01-01")}
    world.lock("2.10.0").write_text(str(Lock(world.python, pins, "2020-06-01", "2.10", 1)))
    with (world.root / "matrix" / "stacks.toml").open("a") as stacks:
        stacks.write('[[stack]]\naxis = "tensorflow"\ntensorflow = "2.10.0"\npython = "3.11"\n')
    world.index.publish("toy", "1.0", day="2020-01-01")
    world.index.publish("toy", "3.0", code=BROKEN, day="2021-01-01")
    assert "none works" in world.run("companions", "--on", "2.15")
    world.run("companions")
    assert tries(world) == [("3.0", "import"), ("1.0", None)]
