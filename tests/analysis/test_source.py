import json

import pytest
from gate_world import FAULTS, LR, places, slugs


def notebook(*cells):
    kinds = [("markdown" if text.startswith("# ") else "code", text) for text in cells]
    cells = [{"cell_type": kind, "source": text.splitlines(True)} for kind, text in kinds]
    return json.dumps({"cells": cells, "nbformat": 4}, indent=1)


def test_a_notebook_is_read_across_cells_and_past_magics(gate):
    text = notebook(
        "# keras.optimizers.Adam(lr=1)",
        "!pip install \\\n  keras\n%matplotlib inline\nfiles = !ls\nimport keras\nkeras.Model?",
        "%%bash\nkeras.optimizers.Adam(lr=1) && for",
        "%%time\nx = (5\n     % 2)\nif x:\n    !echo\n    %time keras.optimizers.Adam(lr=1)",
    )
    gate.write("train.ipynb", text)
    document = gate.json("2.10", "2.15", ".")
    assert [(f["cell"], f["line"]) for f in document["findings"]] == [(4, 6)]
    assert not document["unread"]
    line = next(n for n, line in enumerate(text.split("\n"), 1) if "%time keras" in line)
    assert f"file=train.ipynb,line={line}," in gate.run("2.10", "2.15", ".", "--format=github")[1]


def test_a_broken_cell_does_not_hide_the_others(gate):
    gate.write("train.ipynb", notebook("def f(:", LR))
    document = gate.json("2.10", "2.15", ".")
    assert places(document) == [("lr", "train.ipynb", 2)]
    assert document["unread"][0]["reason"].startswith("cell 1: line 1")


@pytest.mark.parametrize(
    "data",
    [
        LR.encode("utf-8-sig"),
        LR.encode("utf-16"),
        LR.replace("\n", "\r\n").encode(),
        LR.replace("\n", "\r").encode(),
        LR.replace("keras\n", "keras  # \f\u2028\n").encode(),
        (LR + "'\\d'").encode(),
        (LR + "# café").encode("cp1252"),
    ],
)
def test_a_file_is_read_however_it_was_saved(gate, data):
    gate.write("a.py", data)
    document = gate.json("2.10", "2.15", ".")
    assert places(document) == [("lr", "a.py", 2)]
    assert document["findings"][0]["code"] == "keras.optimizers.Adam(lr=0.5)"


@pytest.mark.parametrize(
    ("name", "data", "reason"),
    [
        ("a.py", b"\x89HDF\r\n\0", "binary"),
        ("a.py", b"x = " + b"(" * 500 + b")" * 500, "nested"),
        ("a.py", b"x = 1" + b" + 1" * 100_000, "nested"),
        ("a.py", b"#" * 6_000_000, "limit of 5 MB"),
        ("a.ipynb", b'{"worksheets": []}', "not a notebook"),
        ("a.ipynb", b"<<<<<<< HEAD", "not a notebook"),
    ],
    ids=range(6),
)
def test_a_file_that_cannot_be_read_is_named(gate, name, data, reason):
    gate.write(name, data)
    gate.write("good.py", LR)
    document = gate.json("2.10", "2.15", ".")
    assert places(document) == [("lr", "good.py", 2)]
    assert [each["path"] for each in document["unread"] if reason in each["reason"]] == [name]


@pytest.mark.parametrize(
    "name",
    [
        *(str(path.relative_to(FAULTS)) for path in sorted(FAULTS.glob("notebooks/*"))),
        *(str(path.relative_to(FAULTS)) for path in sorted(FAULTS.glob("coding-line/*"))),
    ],
)
def test_code_is_found_under_any_magic_and_in_any_declared_encoding(gate, name):
    document = gate.json("2.10", "2.15", str(FAULTS / name))
    assert (slugs(document), document["unread"]) == (["lr"], [])


def test_a_notebook_that_was_exported_as_a_script_is_read(gate):
    gate.write("a.py", f"x = 1\nget_ipython().run_cell_magic('time', '', {LR!r})\n")
    assert places(gate.json("2.10", "2.15", ".")) == [("lr", "a.py", 2)]


@pytest.mark.parametrize("cell", ["%run {name}\ntf.keras.x()", "%%mystery\nno Python here"])
def test_what_a_notebook_hides_is_no_pass(gate, cell):
    gate.write("a.ipynb", notebook(cell))
    assert gate.json("2.10", "2.15", ".")["verdict"] == "unknown"


def test_a_file_that_a_cell_writes_in_another_language_is_passed_over(gate):
    gate.write(
        "a.ipynb", notebook("%%writefile a.yaml\nkey: [", "%%writefile Dockerfile\nFROM a b")
    )
    assert gate.json("2.10", "2.15", ".")["verdict"] == "pass"
