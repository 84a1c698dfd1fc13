"""The gate with a made-up table of companion packages."""

import pytest
from gate_world import places, slugs

from tfrepro.companions.table import Cell, Try
from tfrepro.running.outcome import Outcome
from tfrepro.workspace import Workspace

ERROR = Outcome("raised", "ValueError", "no <b>layer</b>")
REFUSED = Outcome("not-run", message="no wheel")
LEGACY = "tf2.22.1-tfkeras2.22.0-py3.13"


def ended(stack):
    works = stack.release_of("tensorflow") <= (2, 20) and stack.flavour != "keras3"
    return [Try("1.0")] if works else [Try("1.0", "install", REFUSED)]


def legacy(stack):
    return [Try("1.0", "use", ERROR)] if stack.flavour == "keras3" else [Try("1.0")]


def paced(stack):
    own = Try(f"2.{stack.release_of('tensorflow')[1]}")
    return [Try("3.0", "import", ERROR), own]


def needy(stack):
    if stack.release_of("tensorflow") < (2, 22):
        return [Try("1.0")]
    return [Try("1.0", "import", ERROR), Try("1.0", needs=("setuptools<81",))]


@pytest.fixture
def gate(gate):
    rows = {each.__name__: each for each in (ended, legacy, paced, needy)}
    folder = gate.root / "matrix" / "companions"
    (folder / "uses").mkdir(parents=True)
    entries = {
        name: f'[[package]]\nname = "{name}"\nmodule = "{name}"\nuse = "go"\n' for name in rows
    }
    entries["legacy"] += 'part = "legacy.Layer"\n'
    (folder / "packages.toml").write_text("".join(entries.values()))
    table = Workspace(gate.root).companions
    for package in table.packages:
        table.script(package).write_text("")
        for stack in table.columns:
            tries = tuple(rows[package.name](stack))
            oldest = tries[-1].version if package.name == "paced" else ""
            table.write(package, stack, Cell(table.inputs(package, stack), tries, oldest))
    return gate


def advice(gate, code, pins="", after="2.22", before="2.15.1"):
    gate.write("a.py", code)
    gate.write("old.txt", f"tensorflow=={before}\n{pins}")
    document = gate.json("old.txt", after, "a.py")
    found = [(each["advice"], each["version"], each["breaks"]) for each in document["packages"]]
    assert any(breaks for *_, breaks in found) == bool(document["findings"])
    return found


@pytest.mark.parametrize(
    ("code", "pins", "after", "expected"),
    [
        ("import ended", "ended==1.0", "2.22", ("none-works", None, True)),
        ("import ended", "", "2.20", ("needs-tf-keras", "1.0", True)),
        ("import ended", "ended==1.0", "2.14", ("keep", "1.0", False)),
        ("import ended", "ended==1.0", "2.9", ("not-measured", None, False)),
        ("import ended", "ended==1.1", "2.22", ("not-measured", None, False)),
        ("pass", "ended==1.0", "2.22", ("none-works", None, True)),
        ("try: import ended\nexcept ImportError: pass", "", "2.22", ("none-works", None, False)),
        ("from legacy import Layer", "legacy==1.0", "2.22", ("needs-tf-keras", "1.0", True)),
        ("import legacy as a\na.Layer()", "legacy==1.0", LEGACY, ("keep", "1.0", False)),
        ("import legacy\nlegacy.load()", "legacy==1.0", "2.22", ("keep", "1.0", False)),
        ("import paced", "paced==2.15", "2.22", ("upgrade", "2.22", True)),
        ("import paced", "paced==2.15", "2.12", ("downgrade", "2.12", True)),
        ("import paced", "", "2.22", ("install", "2.22", False)),
        ("import needy", "needy==1.0", "2.22", ("keep", "1.0", True)),
        ("import needy", "needy==1.0\nsetuptools<81", "2.22", ("keep", "1.0", False)),
        ("import needy", "needy==0.9", "2.22", ("upgrade", "1.0", False)),
    ],
)
def test_each_package_gets_its_advice(gate, code, pins, after, expected):
    assert advice(gate, code, pins, after) == [expected]


def test_the_targets_own_pin_counts(gate):
    gate.write("new.txt", "tensorflow==2.22.1\npaced==2.22\n")
    assert advice(gate, "import paced", "paced==2.15\nended==1.0", "new.txt") == [
        ("keep", "2.22", False)
    ]


def test_code_that_switches_to_tf_keras_gets_that_column(gate):
    gate.write("new.txt", "tensorflow==2.22.1\ntf-keras==2.22.0\nlegacy==1.0\n")
    code = "import tensorflow\nfrom legacy import Layer"
    assert advice(gate, code, after="new.txt") == [("needs-tf-keras", "1.0", True)]
    switch = "import os\nos.environ['TF_USE_LEGACY_KERAS'] = '1'\n"
    assert advice(gate, switch + code, after="new.txt") == [("keep", "1.0", False)]


def test_what_fails_on_the_source_too_is_no_finding(gate):
    found = advice(gate, "from legacy import Layer", "legacy==1.0", before="2.18.1")
    assert found == [("needs-tf-keras", "1.0", False)]


def test_another_python_may_have_a_wheel(gate):
    found = advice(gate, "import ended", "ended==1.0", "tensorflow==2.22.1,python==3.12")
    assert found == [("none-works", None, False)]


def test_a_break_has_a_place_names_the_newest_tensorflow_and_can_be_accepted(gate):
    gate.write("a.py", "import os, pandas\nimport mine\nimport paced\n")
    gate.write("mine.py", "")
    gate.write("old.txt", "tensorflow==2.15.1\nended==1.0\npaced==2.15\nnumpy\nopencv-python\n")
    document = gate.json("old.txt", "2.22", ".")
    assert places(document) == [("package-ended", "old.txt", 2), ("package-paced", "a.py", 3)]
    text = gate.run("old.txt", "2.22", ".")[1]
    assert "2 broken packages" in text and "Not measured: pandas, opencv-python." in text
    assert "that has one is 2.20 with tf-keras: 1.0" in " ".join(text.split())
    for each in ("markdown", "sarif", "junit", "github"):
        status, output = gate.run("old.txt", "2.22", ".", "--format", each)
        assert status == 1 and "Upgrade to 2.22" in output and "pandas" in output

    gate.write("a.py", "import paced  # tfrepro: accept package-paced -- next week\n")
    gate.write("pyproject.toml", '[[tool.tfrepro.accept]]\nissue = "package-ended"\nreason = "x"')
    document = gate.json("old.txt", "2.22", ".")
    assert slugs(document, "accepted") == ["package-ended", "package-paced"]
    assert document["verdict"] == "pass"
