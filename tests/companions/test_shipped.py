"""The committed table."""

import json
import re

import pytest

from tfrepro.cli import main
from tfrepro.explain.lookup import look_up
from tfrepro.workspace import Workspace

WORKSPACE = Workspace()
TABLE = WORKSPACE.companions


@pytest.mark.parametrize("package", TABLE.packages, ids=lambda package: package.name)
def test_each_cell_was_measured_with_this_script_and_lock(package):
    assert list(TABLE.row(package)) == TABLE.columns, f"run `nox -s companions -- {package.name}`"
    assert any(cell.works for cell in TABLE.row(package).values())
    stored = (TABLE.folder / f"{package.name}.json").read_text(encoding="utf-8")
    assert not re.search(r"/(root|home|tmp|work)/|tfrepro-|0x[0-9a-f]{8}", stored)


@pytest.mark.parametrize(
    ("module", "error", "fix"),
    [
        (
            "tensorflow_recommenders",
            "ImportError: Package tensorflow_recommenders requires tf.keras to be Keras version 2 "
            "but got version 3.9.2. For open-source TensorFlow 2.16 and above, set",
            "TF_USE_LEGACY_KERAS=1",
        ),
        (
            "tensorflow_probability",
            "ImportError: This version of TensorFlow Probability requires TensorFlow version "
            ">= 2.18; Detected an installation of version 2.15.0.",
            "0.23.0 works on 2.15",
        ),
    ],
)
def test_explain_knows_a_recorded_error_only_in_its_package(module, error, fix):
    paste = (
        f'Traceback (most recent call last):\n  File "/lib/{module}/a.py", line 1, in f\n{error}'
    )
    (finding,) = look_up(paste, WORKSPACE).findings
    assert finding.slug == f"package-{module.replace('_', '-')}" and fix in finding.fix
    assert not look_up(paste.replace(module, "mine"), WORKSPACE).findings


def test_the_gate_reports_a_package_once(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.py").write_text("import tensorflow_addons\n")
    (tmp_path / "new.txt").write_text("tensorflow==2.16.2\ntensorflow-addons==0.23.0\n")
    assert main(["gate", "a.py", "--from", "2.15", "--to", "new.txt", "--format", "json"]) == 1
    output = capsys.readouterr().out
    assert [each["slug"] for each in json.loads(output)["findings"]] == [
        "package-tensorflow-addons"
    ]
    assert "addons-needs-keras2" not in output
