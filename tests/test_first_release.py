"""What users stored with commit 3f80f3d opens whole."""

import json
import shutil
from pathlib import Path

import pytest
from gate_world import places

from tfrepro.cli import main
from tfrepro.stacks.stack import Request
from tfrepro.storage import fingerprint
from tfrepro.workspace import Workspace


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(Path(__file__).parent / "samples" / "first-release", tmp_path / "old")


def test_every_cell_of_a_private_catalogue_counts(stored):
    workspace = Workspace(stored / "catalogue")
    cells = [
        (workspace.issue(slug), s, c)
        for s in workspace.stacks
        for slug, c in workspace.cells(s).items()
    ]
    assert len(cells) == 9
    assert all(workspace.current_cell(issue, stack) == cell for issue, stack, cell in cells)
    assert main(["report", "--catalogue", str(workspace.root)]) == 0


def test_gate_settings_mean_what_they_did(stored, monkeypatch, capsys):
    monkeypatch.chdir(stored / "project")
    options = ["--from", "2.10", "--to", "2.15", "--catalogue", "../catalogue", "--format", "json"]
    assert main(["gate", ".", *options]) == 1
    document = json.loads(capsys.readouterr().out)
    assert places(document) == [("our-lr-silently-ignored", "train.py", 3)]
    assert len(document["accepted"]) == 3


@pytest.mark.tensorflow
def test_a_new_run_agrees_with_its_results(stored):
    assert (
        main(["matrix", "--on", "2.15", "--check", "--catalogue", str(stored / "catalogue")]) == 0
    )


def test_its_cache_works_offline(world):
    """Its environments have no seal, and its remembered locks name no indexes."""
    world.run("env", "build", "2.2")
    built = set((world.cache / "envs").iterdir())
    for seal in (world.cache / "envs").glob("*@*/tfrepro.seal"):
        seal.unlink()
    request = Request(tensorflow="2.2.7", python="3.11")
    (world.cache / "locks").mkdir()
    shutil.copy(
        world.lock("2.2.0"),
        world.cache / "locks" / f"{request.id}-{fingerprint(repr(request))}.txt",
    )
    world.index.stop()
    world.run(
        "run", "--on", "2.2", "tensorflow==2.2.7,python==3.11", "--", "-c", "import tensorflow"
    )
    assert set((world.cache / "envs").iterdir()) == built
