"""The rewrites of the census's findings, run on real stacks."""

import re

import pytest

from tfrepro.census.breaks import Touch, breaks
from tfrepro.rules.rewrites.api import successor, table
from tfrepro.rules.side import Side
from tfrepro.running.runner import Runner
from tfrepro.stacks.spec import read
from tfrepro.workspace import Workspace

pytestmark = pytest.mark.tensorflow

WORKSPACE = Workspace()
ENTRIES = [*table().known, *table().moved]
HEAD = "import numpy as np\nimport tensorflow as tf\n"


def side(spec):
    return Side(WORKSPACE, read(spec, WORKSPACE.stacks))


@pytest.fixture(scope="module")
def runner():
    with Runner() as runner:
        yield runner


def printed(runner, spec, file):
    run = runner.run_script(side(spec).stack, file)
    assert run.outcome.status == "passed", f"{file.read_text()[-600:]}\n{run.output[-2000:]}"
    return re.findall(r"(?m)^result: (.*)", run.output)


@pytest.mark.parametrize("entry", ENTRIES, ids=lambda each: getattr(each, "about", "moved"))
def test_an_example_prints_on_the_target_what_it_did_on_the_source(entry, project, runner):
    keras = "import keras" if "keras" in entry.source else "from tensorflow import keras"
    example = entry.example.replace("print(", 'print("result:", ')
    file = project.write("a.py", f"{HEAD}{keras}\n{example}\n")
    before = printed(runner, entry.source, file)
    report = project.json(".", "--fix", move=(entry.source, "2.22"))
    assert report["applied"]
    assert all(each["fix_command"] for each in report["findings"])  # TensorBoard's package
    assert printed(runner, "2.22", file) == before != []


def names_under(parent):
    for word in WORKSPACE.census.words(parent):
        yield (name := f"{parent}.{word}".lstrip("."))
        yield from names_under(name)


@pytest.mark.parametrize("move", [("1.15", "2.15"), ("2.10", "2.22")], ids=" to ".join)
@pytest.mark.parametrize("form", ["{name}", "from {parent} import {word}"])
def test_every_name_with_a_replacement_is_rewritten_to_one_that_works(move, form, project, runner):
    source, target = side(move[0]).api(as_source=True), side(move[1]).api()
    lines = []
    for name in names_under(""):
        parent, _, word = name.rpartition(".")
        modules = name.count(".") * ("import" in form)
        reached = all(
            "a" in source.fact(name[: dot.start()]).how for dot in re.finditer(r"\.|$", name)
        )
        has_one = reached and target.fact(name).now and successor(name, source, target)
        if has_one and breaks(Touch(name, "import", modules), source, target):
            lines.append(form.format(name=name, parent=parent, word=word))
    assert len(lines) > 500
    file = project.write("a.py", "\n".join(["import keras, numpy, tensorflow", *lines]))
    report = project.json(".", "--fix", move=move)
    assert [each["code"] for each in report["findings"] if not each["edit"]] == []
    assert not report["findings"]
    printed(runner, move[1], file)
