"""`tfrepro run` and `gate -- COMMAND`, on toy releases and once on real TensorFlow."""

import json

import pytest

from tfrepro.cli import main


def document(output):
    return json.JSONDecoder().raw_decode(output)[0]


def test_folds_equal_outcomes_and_names_the_known_issue(world):
    (world.root / "train.py").write_text("import tensorflow as tf\nprint('hello')\ntf.count()\n")
    table = world.run("run", "--on", "2.1..2.3", "--", "train.py", status=1)
    assert "ValueError: cannot count (at train.py:3)" in table
    assert "known: miscount (Release 2.2 cannot count)" in table
    logs = sorted((world.cache / "logs").glob("*/*.log"))
    assert [str(log) in table and "hello" in log.read_text() for log in logs] == [True] * 3

    assert "2.1.0 to 2.3.0" in world.run("run", "--on", "2.1..2.3", "--", "-c", "pass")
    assert "2.1.0 to" not in world.run("run", "--on", "2.1", "2.3", "--", "-c", "pass")


def test_a_failed_install_is_not_a_failure_of_the_script(world):
    world.index.publish("pandas", "1.0")
    command = ["--format", "json", "--", "-c", "import pandas"]
    found = document(world.run("run", "--on", "2.1", "--with", "pandas>1", *command, status=3))
    assert found["results"][0]["outcome"]["status"] == "not-run"
    world.run("run", "--on", "2.1", "--with", "pandas", *command)
    world.index.stop()
    world.run("run", "--on", "2.1", "--with", "pandas", *command)


def test_the_stack_outranks_a_requirements_file(world):
    world.index.publish("pandas", "1.0")
    world.index.publish("pandas", "2.0")
    lines = "tensorflow-gpu==1.15\r\npandas<2  # old\r\npywin32==306\r\nabsent; os_name=='nt'\r\n"
    (world.root / "needs.txt").write_text(lines, encoding="utf-16")
    check = "import pandas, tensorflow as t; assert (pandas.__version__, t.__version__) == "
    world.run("run", "--on", "2.3", "-r", "needs.txt", "--", "-c", check + "('1.0', '2.3.0')")


def test_only_chosen_variables_reach_the_command(world):
    check = "import os; assert [os.getenv(name) for name in 'ABC'] == ['1', 'x=y', None]"
    world.run("run", "--on", "2.1", "--env", "A", "--env", "B=x=y", "--", "-c", check, A="1", C="2")


def test_markdown_keeps_a_message_as_text(world):
    (world.root / "odd.py").write_text(r"raise KeyError('`a` | <b>')")
    report = world.run("run", "--on", "2.1", "--format", "markdown", "--", "odd.py", status=1)
    assert r"| `` KeyError: '`a` \| <b>' (at odd.py:1) `` |" in report
    assert str(world.cache) not in report


def test_a_missing_module_could_not_be_tested(world):
    assert "No module named nope" in world.run("run", "--on", "2.1", "--", "-m", "nope", status=3)


def test_gate_carries_the_projects_packages_to_the_target(world):
    world.index.publish("pandas", "1.0")
    (world.root / "now.txt").write_text(f"# python: {world.python}\ntensorflow==2.1.0\npandas==1.0")
    (world.root / "train.py").write_text("import pandas, tensorflow as tf\ntf.count()\n")

    world.run("matrix", "--", "-n", "0")
    options = ["--from", "now.txt", "--to", "2.2", "--format", "json"]
    found = document(world.run("gate", *options, "--", "train.py", status=1))["command"]
    assert (found["verdict"], found["known"]) == ("regression", ["miscount"])


@pytest.mark.tensorflow
def test_a_project_on_real_releases(tmp_path, monkeypatch, capsys):
    (tmp_path / "net.py").write_text("import tensorflow as tf\nsession = tf.Session\n")
    (tmp_path / "train.py").write_text("import net\nopen('written', 'w')\n")
    monkeypatch.chdir(tmp_path)
    stacks = ["tf1.12.0-py3.6", "tf2.22.1-py3.13"]
    assert main(["run", "--on", *stacks, "--format", "json", "--", "train.py"]) == 1
    old, new = (result["outcome"] for result in json.loads(capsys.readouterr().out)["results"])
    assert (old["status"], new["type"]) == ("passed", "AttributeError")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["net.py", "train.py"]


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("import os; os.environ['DATA_DIR']", "add --env DATA_DIR"),
        ("open('missing.csv')", "nothing was tested"),
        ("import unittest; unittest.main()", ""),
    ],
)
def test_a_command_that_tests_nothing_is_no_pass(world, source, said):
    (world.root / "train.py").write_text(source)
    world.run("matrix", "--", "-n", "0")
    output = world.run("gate", ".", "--from", "2.1", "--to", "2.3", "--", "train.py", status=3)
    assert output.startswith("UNKNOWN") and said in output


def test_with_a_command_and_no_path_the_working_folder_is_the_code(world, tmp_path):
    world.run("matrix", "--", "-n", "0")
    world.folder = tmp_path / "app"
    world.folder.mkdir()
    (world.folder / "ok.py").write_text("import tensorflow\n")
    output = world.run("gate", "--from", "2.1", "--to", "2.2", "--", "ok.py")
    assert output.startswith("PASS: no known issue was found in 1 file")


@pytest.mark.parametrize(
    ("line", "known"), [("tf.count()", True), ("raise ValueError('cannot ' + 'count')", False)]
)
def test_an_error_is_known_only_where_its_traceback_leads(world, line, known):
    world.add("miscount", 'within = "in count"\n')
    (world.root / "train.py").write_text(f"import tensorflow as tf\n{line}\n")
    assert (
        "known: miscount" in world.run("run", "--on", "2.2", "--", "train.py", status=1)
    ) == known
