"""Files as people save them, and the files that --fix must leave alone."""

import json
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tfrepro.analysis.source import read_source
from tfrepro.fix import changes, rounds
from tfrepro.fix.changes import Change
from tfrepro.rules.rewrites.edits import Rank, Replacement, applied

OLD = "import numpy as np\nfrom keras.utils import np_utils, plot_model\nif 'é':\n\tx = 'é', np.float\n\tnp_utils.normalize(x)"
NEW = "import numpy as np\nfrom keras.utils import plot_model\nimport keras\nif 'é':\n\tx = 'é', float\n\tkeras.utils.normalize(x)"
SAVED = {
    "plain": str.encode,
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: f"{text}\n".replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "mixed": lambda text: text.replace("np\n", "np\r\n").replace(":\n", ":\r\n").encode(),
    "latin-1": lambda text: f"# coding: latin-1\n{text}".encode("latin-1"),
    "undeclared": lambda text: text.encode("cp1252"),
    "cp932": lambda text: (
        b"# coding: cp932\n# \x87\x90\n" + text.replace("é", "表").encode("cp932")
    ),
    "utf-16": lambda text: text.encode("utf-16"),
    "form feed": lambda text: f"# \u2028 \x85\n\f\n{text}".encode(),
}


def notebook(*cells, as_lines=True, **style):
    def cell(code):
        outputs = [{"output_type": "stream", "text": OLD.splitlines(True), "n": 1.0}]
        source = code.splitlines(True) if as_lines else code
        return {
            "cell_type": "code",
            "metadata": {"source": "é"},
            "outputs": outputs,
            "source": source,
        }

    about = {"cell_type": "markdown", "source": OLD.splitlines(True)}
    return json.dumps({"cells": [about, *map(cell, cells)], "nbformat": 4}, **style).encode()


NOTEBOOKS = {
    "jupyter": lambda text: notebook(text, indent=1, ensure_ascii=False),
    "colab": lambda text: notebook(text, indent=2).replace(b"\n", b"\r\n"),
    "one line": lambda text: notebook(text),
    "one string": lambda text: b"\xef\xbb\xbf" + notebook(text, as_lines=False, indent=1),
    "crlf cells": lambda text: notebook(text.replace("\n", "\r\n"), indent=1),
    "magics": lambda text: notebook(f"%%time\n!ls 🙂\n{text}", indent=1),
    "indented": lambda text: notebook("  " + text.replace("\n", "\n  "), indent=1),
}
FORMS = [
    *(("a.py", k, f) for k, f in SAVED.items()),
    *(("a.ipynb", k, f) for k, f in NOTEBOOKS.items()),
]


@pytest.mark.parametrize(("name", "_", "save"), FORMS, ids=[form[1] for form in FORMS])
def test_the_patch_and_the_fix_change_only_the_code(project, name, _, save):
    file = project.write(name, save(OLD))
    status, patch, _ = project.gate(".", "--diff")
    assert (status, file.read_bytes()) == (1, save(OLD))
    subprocess.run(["git", "apply"], input=patch, check=True)
    assert file.read_bytes() == save(NEW)
    assert project.fixed(save(OLD), name) == save(NEW)


@settings(max_examples=60)
@given(st.data(), st.sampled_from(FORMS))
def test_any_replacement_reaches_the_file(tmp_path_factory, data, form):
    name, _, save = form
    file = tmp_path_factory.mktemp("any") / name
    file.write_bytes(save(OLD))
    change = Change.of(file)
    text = change.source.text
    start = text.index("plot_model")
    new = data.draw(st.text("a\\\"' \n", max_size=6)).replace("\n", "\n  # ")
    end = data.draw(st.sampled_from([start + 10, text.index(":", start) + 1]))
    replacement = Replacement(end, end, Rank.INLINE, f"  # {new}")
    origins = change.make(change.source.digest, [replacement])
    assert read_source(file, change.new).text == applied(text, [replacement])
    assert len(origins) == len(change.source.lines)


def test_a_timed_line_is_edited_and_a_written_file_gets_its_own_import(project):
    def cells(float_, shape):
        written = f"%%writefile b.py\nfrom keras.layers import Layer\n{shape}"
        return notebook(
            "import numpy as np, tensorflow as tf", f"%time x = {float_}", written, indent=1
        )

    build = "class A(Layer):\n    def build(self, s):\n        {}.as_list()"
    new = cells("float", "import tensorflow\n" + build.format("tensorflow.TensorShape(s)"))
    assert project.fixed(cells("np.float", build.format("s")), "a.ipynb") == new


@pytest.mark.parametrize("name", ["a b.py", 'sub/é"\\.py'])
def test_the_patch_applies_in_a_folder_of_a_repository(project, name):
    subprocess.run(["git", "init", "-q", ".."], check=True)
    code = "# https://me:secret@example.org/simple\n"
    file = project.write(name, code + OLD)
    subprocess.run(["git", "apply"], input=project.gate(".", "--diff")[1], check=True)
    assert file.read_text() == code + NEW


def test_permissions_and_links_are_kept(project):
    file = project.write("real/a.py", OLD)
    file.chmod(0o750)
    (project.folder / "link.py").symlink_to(file)
    report = project.json(".", "--fix")
    assert (file.read_text(), file.stat().st_mode & 0o777) == (NEW, 0o750)
    assert (project.folder / "link.py").is_symlink()
    assert (report["verdict"], len(report["applied"])) == ("pass", 2)
    assert sorted(path.name for path in project.folder.rglob("*")) == ["a.py", "link.py", "real"]


def test_what_is_not_the_users_to_change_is_left(project):
    outside = project.write("../outside.py", OLD)
    (project.folder / "link.py").symlink_to(outside)
    files = [outside, project.write("site-packages/p/a.py", OLD), project.write("locked.py", OLD)]
    files[-1].chmod(0o444)
    report = project.json(".", "site-packages/p", "--fix")
    assert [file.read_text() for file in files] == [OLD] * 3
    assert len({each["edit"]["doubt"] for each in report["findings"]} - {None}) == 3


def test_a_file_that_changes_meanwhile_is_not_replaced(project, monkeypatch):
    file, other = project.write("a.py", OLD), project.write("b.py", OLD)
    write = rounds.Fixer.write
    monkeypatch.setattr(
        rounds.Fixer, "write", lambda self: (file.write_text(OLD + "\n"), write(self))
    )
    report = project.json(".", "--fix")
    assert (file.read_text(), other.read_text()) == (OLD + "\n", NEW)
    assert {each["edit"]["doubt"] for each in report["findings"]} == {changes.CHANGED_MEANWHILE}
    assert {each["path"] for each in report["applied"]} == {"b.py"}


def test_a_failed_write_loses_nothing(project, monkeypatch):
    def fail(*_):
        raise OSError(28, "No space left on device")

    file = project.write("a.py", OLD)
    monkeypatch.setattr(changes.shutil, "copystat", fail)
    status, output, _ = project.gate(".", "--fix")
    assert (status, file.read_text(), list(project.folder.iterdir())) == (1, OLD, [file])
    assert b"No space left" in output


def test_an_edit_that_would_not_parse_is_refused(project):
    change = Change.of(project.write("a.py", OLD))
    with pytest.raises(changes.NotChanged, match="could not be read"):
        change.make(change.source.digest, [Replacement(0, 0, Rank.INLINE, "(")])
    assert change.new == change.old
