import subprocess

from gate_world import LR

from tfrepro.analysis import files


def found(gate, *paths):
    return [finding["path"] for finding in gate.json("2.10", "2.15", *paths)["findings"]]


def test_ignored_files_and_environments_are_skipped(gate):
    gate.write(".gitignore", "build/\n*_gen.py\n!\n\\\n")
    gate.write("src/.gitignore", "!keep_gen.py\r\n/local.py\r\n")
    gate.write("any-name/pyvenv.cfg", "")
    gate.write("conda/conda-meta/history", "")
    skipped = ["build/a", "src/a_gen", "src/local", "any-name/a", "conda/a", ".ipynb_checkpoints/a"]
    kept = ["src/deep/local.py", "src/keep_gen.py"]
    for path in [*(f"{name}.py" for name in skipped), *kept]:
        gate.write(path, LR)
    assert found(gate, ".") == found(gate, "src") == found(gate, "src", "src/../src") == kept
    assert found(gate, "build", "src/a_gen.py") == ["build/a.py", "src/a_gen.py"]


def test_a_linked_folder_is_read_once(gate):
    gate.write("src/a.py", LR)
    gate.write("../shared/b.py", LR)
    (gate.project / "src" / "loop").symlink_to(gate.project)
    (gate.project / "alias").symlink_to("src")
    (gate.project / "lib").symlink_to("../shared")
    assert found(gate, ".") == ["lib/b.py", "src/a.py"]


def test_a_link_that_leads_nowhere_is_named(gate):
    gate.write("a.py", "x = 1\n")
    (gate.project / "loop.py").symlink_to("loop.py")
    (gate.project / "data").symlink_to("data")
    assert [each["path"] for each in gate.json("2.10", "2.15", ".")["unread"]] == ["loop.py"]


def test_what_git_tracks_is_read_whatever_gitignore_says(gate):
    gate.write(".gitignore", "models/\n")
    gate.write("models/net.py", LR)
    gate.write("models/generated.py", LR)
    for command in (["init", "-q"], ["add", "--force", "models/net.py"]):
        subprocess.run(["git", *command], check=True)
    assert found(gate, ".") == ["models/net.py"]


def test_too_many_files_are_refused(gate, monkeypatch):
    monkeypatch.setattr(files, "MOST_FILES", 1)
    gate.write("a.py", LR)
    gate.write("b.py", LR)
    assert gate.run("2.10", "2.15", ".") == (
        2,
        "tfrepro: more than 1 source files: name fewer folders\n",
    )


def test_a_large_project_is_shared_between_processes(gate):
    for number in range(600):
        gate.write(f"m{number:03}.py", LR if number % 299 == 0 else "x = 1\n")
    assert found(gate, ".") == ["m000.py", "m299.py", "m598.py"]
