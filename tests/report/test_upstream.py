from markdown_it import MarkdownIt
from toy_world import ISSUE

from tfrepro.cli import main


def test_a_bug_report_has_the_repro_the_versions_and_the_workaround(capsys):
    assert main(["show", "hard-sigmoid-redefined", "--format", "markdown"]) == 0
    text = capsys.readouterr().out
    blocks = {t.info: t.content for t in MarkdownIt().parse(text) if t.type == "fence"}
    assert (
        'Activation("hard_sigmoid")' in blocks["python"] and "+def hard_sigmoid" in blocks["diff"]
    )
    assert "expected 0.7, got 0.6667" in blocks["text"]
    assert "| Affected | Keras 3.0 to " in text


def test_code_with_a_fence_of_its_own_stays_code(world):
    world.add("fenced", repro="'''\n```\n<b>\n'''\n")
    text = world.run("show", "fenced", "--format", "markdown")
    assert "<b>" not in MarkdownIt().render(text) and "No run has shown this." in text


def test_a_name_of_the_api_has_no_bug_report(capsys):
    assert main(["show", "tf.keras.layers.Dense", "--format", "markdown"]) == 2


def test_the_report_lists_the_bugs_that_only_the_sweep_has_seen(world):
    (world.root / "repros" / "miscount" / "issue.toml").write_text(f'found_by = "sweep"\n{ISSUE}')
    world.run("report")
    text = (world.root / "REPORT.md").read_text()
    assert "**Library bugs for which no report was found (1):** [miscount]." in text
