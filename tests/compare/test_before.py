import subprocess
from pathlib import Path

import pytest

from tfrepro.compare.before import source_before
from tfrepro.errors import BadInput
from tfrepro.trials.command import parse_command
from tfrepro.trials.project import Project


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    (tmp_path / "app").mkdir()
    monkeypatch.chdir(tmp_path / "app")
    write({"train.py": "new", "data/x.csv": "data"})


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(exist_ok=True, parents=True)
        Path(name).write_text(text)


def git(*words):
    identity = ["-c", "user.name=a", "-c", "user.email=a@example.com"]
    return subprocess.run(["git", *identity, *words], check=True, capture_output=True).stdout


def seen(spec, script="train.py", linked=()):
    command = parse_command([script])
    with source_before(spec, command) as before, Project(command, (), linked).copy() as copy:
        before.lay_over(copy)
        return [(copy.folder / name).read_text() for name in (script, "data/x.csv")]


def test_a_folder_replaces_the_source_and_leaves_the_data():
    write({"../old/train.py": "old"})
    assert seen("../old") == ["old", "data"]


def test_a_folder_may_stand_for_the_scripts():
    write({"v1/net.py": "old", "v2/net.py": "new"})
    assert seen("v1", "v2/net.py") == ["old", "data"]


def test_a_linked_file_is_never_written_through():
    write({"../old/train.py": "old", "../old/data/x.csv": "older"})
    assert seen("../old", linked=["data"]) == ["old", "older"]
    assert Path("data/x.csv").read_text() == "data"


def test_a_revision_leaves_the_repository_as_it_is():
    git("init", "..")
    git("add", "train.py")
    git("commit", "-m", "first")
    write({"train.py": "newer"})
    git("add", "train.py")
    status = git("status", "--short")
    assert seen("HEAD") == ["new", "data"]
    assert git("status", "--short") == status


@pytest.mark.parametrize(
    ("spec", "complaint"), [("data", "it has no train.py"), ("--all", "no folder, and no git")]
)
def test_other_source_that_is_not_there_is_refused(spec, complaint):
    with pytest.raises(BadInput, match=complaint):
        seen(spec)
