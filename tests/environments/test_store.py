import os
import shutil
from pathlib import Path

import pytest

from tfrepro.cli import main
from tfrepro.environments import store
from tfrepro.storage import write_atomically
from tfrepro.workspace import Workspace


def test_env_builds_lists_and_prunes(world):
    prefix = world.run("env", "path", "2.2").splitlines()[0]
    assert (world.cache / prefix / "bin" / "python").exists()
    assert [" built " in line for line in world.run("env", "list").splitlines()] == [
        False,
        True,
        False,
    ]
    assert "removed 0" in world.run("env", "prune")
    assert "removed 1" in world.run("env", "prune", "2.2")
    assert not list((world.cache / "envs").iterdir())


def test_an_environment_in_use_is_not_removed(world, monkeypatch):
    world.run("env", "build", "2.2")
    monkeypatch.setenv("TFREPRO_CACHE", str(world.cache))
    with store.use(Workspace(world.root).stacks[1].lock) as prefix:
        assert "1 are in use" in world.run("env", "prune", "2.2")
        assert (prefix / "bin" / "python").exists()


def test_only_what_tfrepro_made_is_deleted_from_the_cache(world):
    names = ["logs/tb/events", "logs/20200101-120000-baseline/train.log", "envs/grid_world.py"]
    names += ["envs/maze@v2/map.txt", "uv/notes.txt", "conda/notes.txt", "tmp/notes.txt"]
    ours = world.cache / "logs/20200101-120000-abcd1234/tf2.1.0-py3.11.log"
    for path in [ours, *(world.cache / name for name in names)]:
        write_atomically(path, "old")
        os.utime(path.parent, (0, 0))
    world.run("run", "--on", "2.1", "--", "-c", "pass")
    assert "removed 0" in world.run("env", "prune")
    assert "removed 1" in world.run("env", "prune", "--all")
    assert all((world.cache / name).exists() for name in names)
    assert not ours.parent.exists()


@pytest.mark.parametrize("sealed", [True, False])
@pytest.mark.parametrize(
    "damage",
    [
        "open(helper.__file__, 'a').write('raise KeyError(1)')",
        "shutil.rmtree(os.path.dirname(helper.__file__))",
        "[shutil.rmtree(each) for each in glob.glob(os.path.dirname(helper.__file__) + '*')]",
        "open(os.path.dirname(helper.__file__) + '.pth', 'w').write('import os; os._exit(9)')",
    ],
)
def test_a_damaged_environment_is_built_again(world, damage, sealed):
    world.index.publish("helper", "1.0")
    run = ["--with", "helper", "--", "-c"]
    world.run("run", "--on", "2.1", *run, f"import glob, helper, os, shutil; {damage}")
    for seal in () if sealed else (world.cache / "envs").glob("*@*/tfrepro.seal"):
        seal.unlink()
    # The other stack would take the edited file from uv's cache.
    world.run("run", "--on", "2.3", "2.1", *run, "import helper; helper.count()")


def test_env_names_a_damaged_environment_and_mends_it(world):
    prefix = Path(world.run("env", "path", "2.2").splitlines()[0])
    shutil.rmtree(next(prefix.glob("lib/*/site-packages/tensorflow")))
    assert "damaged" in world.run("env", "list")
    assert "again, as it is damaged" in world.run("env", "build", "2.2")
    assert next(prefix.glob("lib/*/site-packages/tensorflow"))


@pytest.mark.tensorflow
def test_a_tf_keras_environment_comes_with_its_variable(capsys):
    assert main(["env", "path", "tf2.22.1-tfkeras2.22.0-py3.13"]) == 0
    path, note = capsys.readouterr()
    assert f"TF_USE_LEGACY_KERAS=1 {path.strip()}/bin/python" in note
