import re
import shutil
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt
from report.synthetic import HOSTILE, SMALL, make_catalogue, many

from tfrepro.record.cell import Cell
from tfrepro.record.results import write_cells
from tfrepro.report.markdown import report_files, write_report
from tfrepro.workspace import Workspace


def report_of(root):
    workspace = Workspace(root)
    return report_files(workspace)[workspace.report]


def section(report, heading):
    return report.partition(f"# {heading}\n")[2].partition("\n#")[0]


@pytest.fixture(scope="module")
def report(catalogue):
    return report_of(catalogue)


def test_an_issue_has_symptom_cause_range_fix_advice_and_sources(report):
    text = section(report, "rate")
    for expected in [
        "(silent wrong result): The rate stays at its default. `AssertionError: rate: expected",
        "**Cause:** The `cause` of rate.",
        "**Range:** TensorFlow >=2.11\n",
        "**Fix:** The remedy for rate.",
        "(works on TensorFlow 2.11 to 2.15, but fails on TensorFlow >=2.16",
        "(does not work): Restart the kernel.",
        "<https://example.com/rate>",
    ]:
        assert expected in text


def test_each_release_lists_what_it_broke_and_fixed(report):
    text = section(report, "TensorFlow releases")
    assert "- **2.11**\n  - Starts to bite: **[rate]**\n" in text
    assert "- **2.13**\n  - Fixed: [mended]\n" in text
    assert "- **2.16**\n  - Starts to bite: [hostile]\n  - Changes symptom: [rate]\n" in text
    # Neither a dependency's fault nor an issue that can no longer be written is a release's.
    assert "[dependency]" not in text and "[sessions]" not in text
    assert "numpy 99.0 with TensorFlow 2.14 to 2.17" in section(report, "Issues")


def test_it_says_what_has_never_run(report):
    assert "No GPU cell has ever run" in section(report, "Compatibility report")
    text = section(report, "What has not been run")
    assert "| tf2.15.1-py3.11-gpu | 6 of 6 | all that apply | no GPU |" in text
    assert re.search(r"\*\*Unconfirmed.\*\* .*: \[gpu-only\]\.", text)
    assert "Out of date" not in text


def test_a_partly_run_gpu_stack_and_an_edited_script_are_told(catalogue, tmp_path):
    workspace = Workspace(shutil.copytree(catalogue, tmp_path / "copy"))
    gpu = workspace.stacks_by_id["tf2.15.1-py3.11-gpu"]
    write_cells(workspace.results, gpu, workspace.cells(gpu) | {"mended": Cell("unaffected")})
    workspace.issue("rate").path("repro").write_text("pass\n")
    text = section(report_of(workspace.root), "What has not been run")
    assert re.search(r"\d+ of \d+ GPU cells have never run", text)
    assert "| 5 of 6 | [dependency], [gpu-only], [hostile], [rate], [unsteady] |" in text
    assert re.search(r"\*\*Out of date.\*\* .*\[rate\]", text)


def test_markup_stays_text_and_every_link_has_a_target(report):
    tokens = MarkdownIt("js-default", {"html": True}).parse(report)
    inline = [child for token in tokens for child in token.children or []]
    assert not [token for token in [*tokens, *inline] if token.type.startswith("html")]
    # The title twice, and the symptom, the cause, the fix and the advice.
    assert sum(HOSTILE in token.content for token in inline) == 6
    anchors = {f"#{title.lower().replace(' ', '-')}" for title in re.findall("#+ (.*)", report)}
    links = {token.attrs["href"] for token in inline if token.type == "link_open"}
    assert {f"#{entry.slug}" for entry in SMALL} <= {a for a in links if a[0] == "#"} <= anchors


def test_the_picture_has_a_row_for_each_issue(catalogue):
    picture = ElementTree.fromstring(
        report_files(Workspace(catalogue))[catalogue / "matrix/grid.svg"]
    )
    names = [text.text for text in picture.iterfind(".//*[@class='name']")]
    assert sorted(names) == sorted(entry.slug for entry in SMALL)
    silent = [text.text for text in picture.iterfind(".//*[@class='silent']/{*}text")]
    assert silent == ["!", "!"]  # the legend's, and the run of `rate`


def test_a_full_catalogue_is_small_and_the_same_wherever_it_lies(tmp_path):
    first = Workspace(make_catalogue(tmp_path / "first", many(125)))
    write_report(first)
    assert first.report.stat().st_size < 300_000
    second = Workspace(shutil.copytree(first.root, tmp_path / "second"))
    for path, text in report_files(second).items():
        assert path.read_text(encoding="utf-8") == text


@pytest.mark.parametrize("name", ["REPORT.md", "matrix/grid.svg"])
@pytest.mark.parametrize("written_before", [False, True])
def test_what_a_person_wrote_is_never_overwritten(world, name, written_before):
    if written_before:
        world.run("report")
        world.run("report")
    with (world.root / name).open("a") as file:
        file.write("Our own notes.\n")
    before = world.files()
    for command in ("report", "matrix"):
        assert f"{name} would be overwritten" in world.run(command, status=2)
    assert world.files() == before
