import json
from pathlib import Path
from xml.etree import ElementTree

import jsonschema
import pytest
from gate_world import GENERATOR, LR
from markdown_it import MarkdownIt

SCHEMA = Path(__file__).parents[2] / "samples" / "sarif" / "sarif-schema-2.1.0.json"
AWKWARD = "a b,<img src=x>`%\n::error::é.py"


@pytest.fixture
def output(gate):
    gate.write(AWKWARD, LR.rstrip() + "  # \x1b[2J `<script>` [x](http://x)\n")
    gate.write("accepted.py", GENERATOR.rstrip() + "  # tfrepro: accept generator -- <b>why</b>\n")
    gate.write("broken.py", "def f(:\n")

    def output(format):
        status, text = gate.run("2.10", "2.22", ".", "--format", format)
        assert status == 1
        return text

    return output


def test_text_is_one_screen(gate):
    gate.write("train.py", LR)
    gate.write("old.py", "print 'x'\n")
    status, text = gate.run("2.10", "2.15", ".")
    lines = text.splitlines()
    assert status == 1
    assert (
        lines[0]
        == "FAIL: this move brings 1 known issue (1 silent) at 1 place in the 2 files read."
    )
    assert lines[1].startswith("From  TensorFlow 2.10.1, Keras 2.10.0, Python 3.9.")
    assert lines[2].startswith("To    TensorFlow 2.15.1, Keras 2.15.0, Python 3.11.")
    assert lines[3:12] == [
        "",
        "[silent] lr: The title of lr",
        "  train.py:2: keras.optimizers.Adam(lr=0.5)",
        "  Starts to bite: It is wrong. First bad: TensorFlow 2.11.",
        "  Tested fix: The fix.",
        "    -old()",
        "    +new()",
        "",
        "Not checked: could not be read",
    ]


def test_text_has_no_control_characters(output):
    text = output("text")
    assert "\x1b" not in text and "\n::error" not in text


def test_markdown_keeps_the_users_text_as_text(output):
    page = MarkdownIt().render(output("markdown"))
    assert "&lt;img src=x&gt;" in page and "&lt;b&gt;why" in page
    assert not any(tag in page for tag in ("<img", "<script", "<a ", "<b>"))


def test_each_github_line_is_one_command(output):
    lines = output("github").splitlines()
    assert [line.split()[0] for line in lines] == ["::error", "::warning", "::notice"]
    assert lines[0].startswith(
        "::error file=a b%2C<img src=x>`%25%0A%3A%3Aerror%3A%3Aé.py,line=2,title=tfrepro lr::"
    )


def test_junit_counts_its_cases(output):
    suite = ElementTree.fromstring(output("junit").encode())[0]
    counts = [suite.get(name) for name in ("tests", "failures", "errors", "skipped")]
    assert counts == ["4", "1", "1", "2"]
    assert "First bad: TensorFlow 2.11" in suite.find("testcase/failure").get("message")
    assert "First bad: TensorFlow 2.11" in suite.find("testcase/failure").text


def valid_sarif(text):
    document = json.loads(text)
    jsonschema.validate(document, json.loads(SCHEMA.read_bytes()))
    return document["runs"][0]


def test_sarif_is_valid(output):
    run = valid_sarif(output("sarif"))
    [finding] = run["results"]  # GitHub would open an alert for a suppressed one
    location = finding["locations"][0]["physicalLocation"]
    assert location["artifactLocation"]["uri"].startswith("a%20b%2C%3Cimg")
    assert location["region"] == {"startLine": 2}
    assert [rule["id"] for rule in run["tool"]["driver"]["rules"]] == ["lr"]
    [invocation] = run["invocations"]
    assert invocation["executionSuccessful"]  # though a file is unknown, or GitHub rejects it
    assert "<b>why</b>" in str(invocation["toolExecutionNotifications"])


def test_every_sarif_result_has_a_location(gate):
    results = valid_sarif(gate.run("2.15", "2.22", "--format=sarif")[1])["results"]
    assert len(results) == 3 and all(each["locations"] for each in results)


def test_sarif_without_code_points_at_the_pin(gate):
    gate.write("requirements.txt", "pandas\ntensorflow==2.15.1\n")
    run = valid_sarif(gate.run("2.10", "requirements.txt", "--format=sarif")[1])
    assert run["results"][0]["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "requirements.txt"},
        "region": {"startLine": 2},
    }
    assert valid_sarif(gate.run("2.15", "2.15", "--format=sarif")[1])["results"] == []
