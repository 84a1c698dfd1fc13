import json

import pytest

from tfrepro.cli import main


class Project:
    """A folder of the user's, gated with the real catalogue and census."""

    def __init__(self, folder, capsys):
        self.folder, self._capsys = folder, capsys

    def write(self, name, content):
        file = self.folder / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return file

    def gate(self, *arguments, move=("2.10", "2.22")):
        status = main(["gate", "--from", move[0], "--to", move[1], *arguments])
        output, errors = self._capsys.readouterr()
        return status, output, errors.decode()

    def json(self, *arguments, **options):
        return json.loads(self.gate("--format", "json", *arguments, **options)[1])

    def fixed(self, content, name="a.py", **options):
        """Also requires that a second --fix changes nothing."""
        file = self.write(name, content)
        self.json(".", "--fix", **options)
        once = file.read_bytes()
        assert self.json(".", "--fix", **options)["applied"] == []
        assert file.read_bytes() == once
        return once if isinstance(content, bytes) else once.decode()


@pytest.fixture
def project(tmp_path, monkeypatch, capsysbinary):
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")
    return Project(tmp_path / "project", capsysbinary)
