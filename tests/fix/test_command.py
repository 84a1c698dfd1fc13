"""What `gate`, `--diff` and `--fix` say."""

import json

import pytest

CODE = """from tensorflow import keras
from keras.utils import np_utils
net = keras.Sequential()
net.fit_generator('é🙂', workers=2)
net.save_weights("a.h5")
"""


def test_a_finding_shows_the_edit_on_the_users_line(project):
    project.write("a.py", CODE)
    text = project.gate(".")[1].decode()
    assert (
        "  a.py:4: net.fit_generator('é🙂', workers=2)\n    --fix writes: net.fit('é🙂', workers=2)"
        in text
    )
    assert '    Consider: net.save_weights("a.weights.h5")\n    Not applied, since existing' in text
    assert "--fix mends 3 places in 1 file" in text
    assert "--fix writes: `net.fit(" in project.gate(".", "--format", "markdown")[1].decode()


def test_fix_reports_what_it_did_at_the_old_lines_and_what_is_left_at_the_new(project):
    project.write("a.py", CODE)
    report = project.json(".", "--fix")
    assert [(each["slug"], each["line"]) for each in report["applied"]] == [
        ("keras-engine-removed", 2),
        ("fit-generator-removed", 4),
        ("fit-workers-removed", 4),
    ]
    assert [(each["slug"], each["line"]) for each in report["findings"]] == [
        ("weights-h5-suffix", 4)
    ]


def test_sarif_carries_the_safe_edits(project):
    project.write("a.py", CODE.replace("net.fit_g", "'🙂'; net.fit_g"))
    (run,) = json.loads(project.gate(".", "--format", "sarif")[1])["runs"]
    fixes = {each["ruleId"]: each.get("fixes") for each in run["results"]}
    assert fixes["weights-h5-suffix"] is None
    assert run["columnKind"] == "unicodeCodePoints"
    region = {"startLine": 4, "startColumn": 10, "endLine": 4, "endColumn": 23}
    assert fixes["fit-generator-removed"][0]["artifactChanges"] == [
        {
            "artifactLocation": {"uri": "a.py"},
            "replacements": [{"deletedRegion": region, "insertedContent": {"text": "fit"}}],
        }
    ]


@pytest.mark.parametrize(
    "arguments", [["--fix"], [".", "--diff", "--format", "json"], [".", "--diff", "--", "a.py"]]
)
def test_what_makes_no_sense_is_refused(project, arguments):
    file = project.write("a.py", CODE)
    status, output, errors = project.gate(*arguments)
    assert (status, output, file.read_text()) == (2, b"", CODE)
    assert "--diff" in errors


def test_a_patch_for_another_folder_says_where_it_applies(project):
    project.write("../other/a.py", CODE)
    _, patch, errors = project.gate("../other", "--diff")
    assert patch.startswith(b"--- a/other/a.py\n")
    assert f"Apply it in {project.folder.parent.resolve()}" in errors


@pytest.mark.tensorflow
def test_the_old_code_runs_on_the_source_and_the_fixed_code_on_the_target(project):
    code = """from tensorflow import keras
from keras.preprocessing import sequence, text
def reset(things):
    things["loss"].reset_states()
reset({"loss": keras.metrics.Mean()})
keras.utils.to_categorical(y=[1])
"""
    file = project.write("a.py", code)
    report = project.json("--fix", "--", "a.py", move=("2.15", "2.22"))
    assert (report["verdict"], report["command"]["verdict"]) == ("pass", "passes")
    assert '["loss"].reset_state()' in file.read_text()  # only the trace showed what that is
    assert "to_categorical(x=[1])" in file.read_text()  # which the source would refuse
