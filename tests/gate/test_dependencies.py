"""The gate reads the installed packages that the code reaches."""

import pytest
from gate_world import GENERATOR, LR, places

PACKAGES = ".venv/lib/python3.11/site-packages"


@pytest.fixture
def gate(gate):
    def install(name, files):
        for path, text in files.items():
            gate.write(f"{PACKAGES}/{path}", text)
        gate.write(f"{PACKAGES}/{name}.dist-info/RECORD", "".join(f"{p},,\n" for p in files))

    gate.write(".venv/pyvenv.cfg", "version = 3.11.9\n")
    install("tensorflow-2.15.1", {"tensorflow/__init__.py": GENERATOR})
    called = "import keras\ndef train():\n    keras.Sequential().fit_generator(1)\n"
    nets = {
        "nets/__init__.py": "from . import setup, loops\ndef f():\n    from . import lazy\n",
        "nets/setup.py": LR + "import plain, single\n",
        "nets/loops.py": called,
        "nets/lazy.py": GENERATOR,
        "nets/unused.py": GENERATOR,
    }
    install("keras_nets-1.0", nets)
    install("single-1.0", {"single.py": LR})
    install("plain-1.0", {"plain/__init__.py": ""})
    gate.write("a.py", "import nets\nimport tensorflow\n")
    return gate


def test_what_runs_on_import_fails_and_the_rest_is_listed(gate):
    document = gate.json(".venv", "2.22", ".")
    assert places(document) == [
        ("lr", "site-packages/nets/setup.py", 2),
        ("lr", "site-packages/single.py", 2),
    ]
    assert [item["dependency"] for item in document["findings"]] == ["nets", "single"]
    assert places(document, "uncalled") == [
        ("generator", "site-packages/nets/lazy.py", 3),
        ("generator", "site-packages/nets/loops.py", 3),
    ]


def test_they_are_shown_apart_from_the_users_own_and_never_edited(gate):
    gate.write("a.py", GENERATOR + "import nets\n")
    before = (gate.project / PACKAGES / "nets/setup.py").read_text()
    own, theirs = gate.run(".venv", "2.22", ".", "--fix")[1].split("In your dependencies")
    assert "a.py:3" in own and "site-packages" not in own and "nets/setup.py:2" in theirs
    assert (gate.project / PACKAGES / "nets/setup.py").read_text() == before


def test_a_package_that_the_target_has_in_another_version_is_not_read(gate):
    gate.write("new.txt", "tensorflow==2.22.1\nkeras-nets==2.0\n")
    document = gate.json(".venv", "new.txt", ".")
    assert not document["findings"] and not document["uncalled"]


def test_a_package_that_the_code_does_not_import_is_not_read(gate):
    gate.write("a.py", "import plain\n")
    assert gate.json(".venv", "2.22", ".")["verdict"] == "pass"
