import pytest
from gate_world import GENERATOR, LR, keras_of, lr, places, slugs

from tfrepro.record.cell import Cell


def test_without_paths_it_lists_all_that_changes(gate):
    document = gate.json("2.15", "2.22")
    changes = {item["slug"]: item["change"] for item in document["findings"]}
    assert changes == {"lr": "changes", "generator": "starts", "hidden": "starts"}
    assert document["to"].keys() >= {"id", "python", "tensorflow", "keras", "device"}
    assert document["findings"][0]["path"] is None


def test_the_same_stack_twice_passes(gate):
    assert gate.json("2.15", "2.15")["verdict"] == "pass"


def test_a_downgrade_fixes_and_changes(gate):
    document = gate.json("2.22", "2.15")
    assert [(f["slug"], f["kind"], f["first_bad"]) for f in document["findings"]] == [
        ("lr", "wrong-result", "TensorFlow 2.15")
    ]
    assert slugs(document, "fixed") == ["generator", "hidden"]


def test_with_paths_only_what_the_code_touches_is_found(gate):
    gate.write("src/train.py", LR)
    gate.write("src/other.py", "import torch\ntorch.optim.Adam(lr=0.5)\n")
    document = gate.json("2.10", "2.22", ".")
    assert places(document) == [("lr", "src/train.py", 2)]
    assert document["findings"][0]["first_bad"] == "TensorFlow 2.11"
    assert slugs(document, "unseen") == ["hidden"]


def test_silent_findings_come_first(gate):
    gate.add("zz", lambda s: "silent" * (keras_of(s) >= (3, 0)), '[[triggers]]\nuse = "keras"')
    gate.write("train.py", GENERATOR)
    assert slugs(gate.json("2.15", "2.22", ".")) == ["zz", "generator"]


def test_the_first_bad_release_between_two_keras_3_is_a_keras(gate):
    gate.add("regression", lambda stack: "loud" * (keras_of(stack) >= (3, 7)))
    assert gate.json("2.16", "2.22")["findings"][0]["first_bad"] == "Keras 3.7"


def test_an_issue_that_bites_already_is_no_finding(gate):
    gate.write("train.py", LR)
    assert gate.json("2.12", "2.15", ".")["verdict"] == "pass"


@pytest.mark.parametrize("cell", [Cell("not-run"), Cell("affected", "loud", scripts="older")])
def test_a_cell_that_is_missing_or_stale_is_never_a_pass(gate, cell):
    gate.add("untried", lambda stack: cell, '[[triggers]]\nuse = "keras"')
    gate.write("train.py", "import keras\n")
    document = gate.json("2.12", "2.15", ".")
    assert (document["verdict"], slugs(document, "unknown")) == ("unknown", ["untried"])


def test_code_that_cannot_be_expressed_on_the_target_is_never_a_pass(gate):
    applies = '[applies]\nwhen = [{ flavour = "keras3" }]\nreason = "keras.ops is new."\n'
    gate.add("ops", lambda stack: "", applies + '[[triggers]]\nuse = "keras.ops"')
    gate.write("train.py", "from keras import ops\n")
    status, output = gate.run("2.22", "2.10", ".")
    assert status == 3
    assert "ops at train.py:1: not on the target: keras.ops is new." in output


def test_a_file_that_will_not_parse_is_never_a_pass(gate):
    gate.write("old.py", "print 'hello'\n")
    document = gate.json("2.10", "2.15", ".")
    assert document["verdict"] == "unknown"
    assert document["unread"][0]["path"] == "old.py"


def test_a_try_excuses_an_error_but_not_a_wrong_result(gate):
    gate.write("a.py", "import keras\ntry: keras.optimizers.SGD(lr=1)\nexcept ValueError: pass\n")
    assert slugs(gate.json("2.10", "2.15", ".")) == ["lr"]
    document = gate.json("2.10", "2.22", ".")
    assert (slugs(document), places(document, "guarded")) == ([], [("lr", "a.py", 2)])


@pytest.mark.parametrize("handler", ["ImportError: pass", "ValueError: exit(1)"])
def test_a_try_excuses_only_what_it_copes_with(gate, handler):
    gate.write("a.py", f"import keras\ntry: keras.optimizers.SGD(lr=1)\nexcept {handler}\n")
    assert slugs(gate.json("2.10", "2.22", ".")) == ["lr"]


@pytest.mark.parametrize(
    ("line", "target", "found"),
    [
        ("import tf_keras as keras", "2.22", False),
        ("from tensorflow import keras", "2.22", True),
        ("from tensorflow import keras", "tf2.22.1-tfkeras2.22.0-py3.13", False),
        ("import keras", "tf2.22.1-tfkeras2.22.0-py3.13", True),
    ],
)
def test_the_way_that_keras_is_imported_picks_the_cell(gate, line, target, found):
    gate.write("train.py", GENERATOR.replace("import keras", line))
    assert slugs(gate.json("2.15", target, ".")) == ["generator"] * found


def test_a_trigger_may_concern_one_symptom(gate):
    gate.add("phased", lr, '[[triggers]]\nuse = "keras"\nsymptom = "loud"')
    gate.write("train.py", "import keras\n")
    assert slugs(gate.json("2.10", "2.15", ".")) == []
    assert slugs(gate.json("2.10", "2.22", ".")) == ["phased"]


def test_a_comment_accepts_a_finding(gate):
    gate.write("a.py", LR.rstrip() + "  # tfrepro: accept lr -- the default is meant\n")
    document = gate.json("2.10", "2.15", ".")
    assert document["verdict"] == "pass"
    assert document["accepted"][0]["note"] == "the default is meant"


def test_a_comment_accepts_only_its_own_line_and_issue(gate):
    call = "keras.optimizers.Adam(lr=0.5)"
    gate.write(
        "a.py",
        f"import keras\n# tfrepro: accept lr: meant\n{call}\n{call}\n"
        f"{call}  # tfrepro: accept generator -- other\n"
        f"{call}, '# tfrepro: accept lr -- only text'\n",
    )
    assert [line for _, _, line in places(gate.json("2.10", "2.15", "."))] == [4, 5, 6]


@pytest.mark.parametrize(
    ("comment", "complaint"),
    [
        ("accept lr", "must read"),
        ("accept lr --", "must read"),
        ("ignore", "must read"),
        ("accept genrator -- why", "did you mean generator?"),
    ],
)
def test_a_bad_comment_is_refused(gate, comment, complaint):
    gate.write("a.py", f"{LR.rstrip()}  # tfrepro: {comment}\n")
    status, output = gate.run("2.10", "2.15", ".")
    assert status == 2
    assert "a.py:2" in output and complaint in output


def test_pyproject_accepts_and_excludes(gate):
    for path in ("old/a.py", "new/a.py", "vendor/a.py"):
        gate.write(path, LR)
    gate.write(
        "pyproject.toml",
        '[tool.tfrepro]\nexclude = ["vendor/"]\n'
        'accept = [{ issue = "lr", paths = ["old/"], reason = "frozen" }]\n',
    )
    document = gate.json("2.10", "2.15", "old", "new", "vendor/a.py")
    assert places(document) == [("lr", "new/a.py", 2)]
    assert places(document, "accepted") == [("lr", "old/a.py", 2)]


@pytest.mark.parametrize(
    ("entry", "complaint"),
    [
        ('issue = "lr"', "reason"),
        ('issue = "lr", reason = " "', "reason"),
        ('issue = "rl", reason = "x"', "no issue 'rl'"),
    ],
)
def test_a_bad_acceptance_is_refused(gate, entry, complaint):
    gate.write("pyproject.toml", f"[tool.tfrepro]\naccept = [{{ {entry} }}]\n")
    status, output = gate.run("2.10", "2.15")
    assert status == 2
    assert "pyproject.toml" in output and complaint in output


@pytest.mark.parametrize(
    ("path", "complaint"),
    [
        ("missing", "no such file"),
        (".", "only empty files"),
        ("docs", "no .py file"),
        ("docs/model.h5", "not a Python file"),
        ("docs/blob", "binary"),
    ],
)
def test_nothing_to_check_is_bad_input(gate, path, complaint):
    gate.write("empty.py", "")
    gate.write("docs/model.h5", b"\x89HDF\0")
    gate.write("docs/blob", b"\x89HDF\0")
    status, output = gate.run("2.10", "2.15", path)
    assert status == 2
    assert complaint in output
