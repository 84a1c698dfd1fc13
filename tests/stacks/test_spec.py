import json
import subprocess
import sys
from pathlib import Path

import pytest

from tfrepro.errors import BadInput
from tfrepro.stacks.spec import read, read_many, spelling
from tfrepro.stacks.stack import Request, Stack
from tfrepro.workspace import Workspace

WORKSPACE = Workspace()
STACKS = WORKSPACE.stacks
SAMPLES = Path(__file__).parents[1] / "samples" / "stack-files"
EXPECTED = json.loads((SAMPLES / "expected.json").read_text())


def parse(spec, stacks):
    return read(spec, stacks).stack


@pytest.mark.parametrize(
    ("spec", "stack_id", "kind"),
    [
        ("tf1.8.0-py3.5", "tf1.8.0-py3.5", Stack),
        (" 2.15 ", "tf2.15.1-py3.11", Stack),
        ("2.15.1", "tf2.15.1-py3.11", Stack),
        ("2.15.0", "tf2.15.0-py3.11", Request),
        ("tensorflow==2.15", "tf2.15.0-py3.11", Request),
        ("TensorFlow_CPU == 2.16.2, keras==3.5.0", "tf2.16.2-keras3.5.0-py3.11", Stack),
        ("tensorflow==2.16.2,tf_keras==2.16.0", "tf2.16.2-tfkeras2.16.0-py3.11", Stack),
        ("tensorflow[and-cuda]==2.16.2", "tf2.16.2-py3.11-gpu", Stack),
        ("tensorflow==2.10.1,python==3.8", "tf2.10.1-py3.8", Stack),
        ("tensorflow==2.15.1,numpy==1.26.4", "tf2.15.1-py3.11", Stack),
        ("tensorflow==2.15.1,numpy==1.24.0", "tf2.15.1-numpy1.24.0-py3.11", Request),
    ],
)
def test_a_spec_names_a_stack_of_the_matrix_only_if_it_is_that_stack(spec, stack_id, kind):
    found = parse(spec, STACKS)
    assert (found.id, isinstance(found, kind)) == (stack_id, True)


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("", "unknown stack"),
        ("1.99", "no such release"),
        ("tf2.15.1-py3.1", "did you mean tf2.15.1-py3.11"),
        ("keras==3.4.1", "does not pin tensorflow"),
        ("tensorflow==2.15.0,tensorflow-cpu==2.16.1", "pins tensorflow twice"),
        ("tensorflow==two", "not an exact version"),
        ("tensorflow==2.15.0,keras>=3", "is not a pin"),
        ("absent/requirements.txt", "no such file"),
        ("absent.lock,python==3.11", "absent.lock: there is no such file"),
        ("x" * 5000, "unknown stack"),
    ],
)
def test_a_bad_spec_is_refused_with_its_cause(spec, message):
    with pytest.raises(BadInput, match=message):
        parse(spec, STACKS)


def test_ranges_expand_in_order_and_each_stack_comes_once():
    found = [each.stack for each in read_many(["2.15", "2.14..2.16"], STACKS)]
    assert [s.request.tensorflow for s in found] == ["2.15.1", "2.14.1", "2.16.2"]
    with pytest.raises(BadInput, match="backwards"):
        [each.stack for each in read_many(["2.16..2.14"], STACKS)]


def test_a_spelling_names_its_stack_again():
    request = parse("tensorflow[and-cuda]==2.16.1,keras==3.3.3,numpy==1.26.0,python==3.10", STACKS)
    assert parse(spelling(Stack(request, STACKS[0].lock)), STACKS) == request
    assert all(parse(spelling(stack), STACKS) is stack for stack in STACKS)


def test_what_a_request_leaves_open_is_assumed_from_its_minor():
    release = parse("2.16", STACKS).versions
    reading = read("2.16.1", STACKS)
    assert reading.assumed == {"keras": release.keras, "python": release.python}
    assert (reading.versions.tensorflow, reading.versions.keras) == ("2.16.1", release.keras)
    assert read("tensorflow==2.16.1,keras==3.1.0,python==3.10", STACKS).assumed == {}


@pytest.mark.parametrize("name", [name for name in EXPECTED if "refused" not in EXPECTED[name]])
def test_sample_files(name):
    reading = read(str(SAMPLES / name), STACKS)
    for package, version in EXPECTED[name].items():
        assert f"{getattr(reading.versions, package)}.".startswith(f"{version}.")
    assert reading.lines[0].number
    assert "tensorflow" in reading.lines[0].text.lower()


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("range", r"several minors; pin one.*\n.*txt:1: tensorflow>=2.4"),
        ("conflict", r"conflict.*\n.*txt:1: tensorflow==2.10.0\n.*txt:2: tensorflow-intel==2.13.0"),
        ("lookalike", "does not name TensorFlow"),
    ],
)
def test_sample_files_that_are_refused(name, message):
    with pytest.raises(BadInput, match=message):
        read(str(SAMPLES / name / "requirements.txt"), STACKS)


def test_each_lock_of_the_matrix_reads_as_its_own_stack():
    for stack in STACKS:
        assert parse(str(WORKSPACE.stack_folder / "locks" / f"{stack.id}.txt"), STACKS) is stack


def test_pins_after_a_file_replace_its_lines():
    spec = f"{SAMPLES / 'range/requirements.txt'},tensorflow==2.16.1,python==3.10,pandas==2.2.0"
    assert parse(spec, STACKS).id == "tf2.16.1-pandas2.2.0-py3.10"


def test_other_specs_do_not_import_the_file_parsers():
    code = (
        "import sys; from tfrepro.cli import main; main(['stack', 'tensorflow==2.15.0']);"
        "sys.exit(any('stacks.files' in name or name == 'yaml' for name in sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).returncode == 0
