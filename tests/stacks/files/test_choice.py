import pytest

from tfrepro.errors import BadInput
from tfrepro.stacks.spec import read
from tfrepro.workspace import Workspace

STACKS = Workspace().stacks
BY_PYTHON = "tensorflow==2.10.1; python_version<'3.11'\ntensorflow==2.15.1; python_version>='3.11'"


@pytest.fixture
def reading(tmp_path):
    def of(text, overrides=""):
        (tmp_path / "requirements.txt").write_text(text)
        return read(f"{tmp_path / 'requirements.txt'}{overrides}", STACKS)

    return of


@pytest.mark.parametrize(
    ("text", "stack_id"),
    [
        ("tensorflow>=2.14,<2.15", "tf2.14.1-py3.11"),
        ("tensorflow==2.14.*\ntensorflow!=2.14.1", "tf2.14.0-py3.11"),
        ("tensorflow>=1.15,<2", "tf1.15.5-py3.7"),
        ("tensorflow~=9.1.0", "tf9.1.0-py3.13"),
        ("tensorflow-macos==2.13.0; sys_platform == 'darwin'", "tf2.13.0-py3.11"),
        ("tensorflow==2.13.0; python_version < '3.11'", "tf2.13.0-py3.10"),
        ("tensorflow==2.16.2\nkeras>=3", "tf2.16.2-py3.11"),
        ("tensorflow==2.16.2\nkeras~=3.9.0", "tf2.16.2-keras3.9.2-py3.11"),
        ("tensorflow==1.14.0\nkeras", "tf1.14.0-keras2.2.5-py3.7"),
        ("tensorflow==2.5.3\nkeras @ file:///work", "tf2.5.3-py3.9"),
        ("tensorflow==2.17.1\ntf_keras", "tf2.17.1-py3.11"),
        ("tensorflow==2.15.1\ntf-keras==2.15.1", "tf2.15.1-py3.11"),
        ("tensorflow==2.17.1\ntf-keras==2.17.0\ntensorflow-hub==0.16.1", "tf2.17.1-py3.11"),
        ("tensorflow==2.12.0\ntensorflow-federated==0.56.0", "tf2.12.0-federated0.56.0-py3.9"),
    ],
)
def test_choice(reading, text, stack_id):
    assert reading(text).stack.id == stack_id


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("tensorflow", "TensorFlow has no version"),
        ("tensorflow~=2.14", "several minors"),
        (f"tensorflow>={STACKS[-1].request.tensorflow}", "several minors"),
        ("tensorflow==2.16.2\nkeras>=3.8", "Keras is a range over several minors"),
        ("tensorflow==2.16.2\nnumpy==1.26.4\nnumpy<1.26", r"conflict.*numpy:\n.*:2: .*\n.*:3: "),
        (BY_PYTHON, r"depends on Python's.*\n.*:1: .*\n.*:2: "),
    ],
)
def test_what_is_ambiguous_is_refused(reading, text, message):
    with pytest.raises(BadInput, match=message):
        reading(text)


def test_naming_python_settles_markers(reading):
    assert reading(BY_PYTHON, ",python==3.10").stack.id == "tf2.10.1-py3.10"


def test_the_stack_takes_only_the_pins_that_matter_and_the_reading_keeps_all(reading):
    found = reading("tensorflow-cpu==2.15.1\nnumpy==1.24.0\npandas==2.0.0\nidna==3.0\nsix>=1")
    assert found.stack.pins == ("numpy==1.24.0",)
    assert [line.number for line in found.lines] == [1, 2]
    assert found.pins == {
        "tensorflow": "2.15.1",
        "numpy": "1.24.0",
        "pandas": "2.0.0",
        "idna": "3.0",
    }


def test_a_file_installs_tf_keras_and_sets_no_variable(reading):
    text = "tensorflow==2.17.1\ntf-keras==2.17.0"
    listed = reading(text)
    assert (listed.stack.flavour, listed.pins["tf-keras"]) == ("keras3", "2.17.0")
    assert "add ,tf-keras==2.17.0" in listed.notes[0]
    assert reading(text, ",tf-keras==2.17.0").stack.flavour == "tf-keras"


def test_a_variable_is_put_in_and_its_value_never_shown(reading, monkeypatch):
    monkeypatch.setenv("TF", "2.15.1")
    found = reading("tensorflow==${TF}")
    assert (found.stack.id, found.lines[0].text) == ("tf2.15.1-py3.11", "tensorflow==${TF}")
    with pytest.raises(BadInput, match="that variable is not set"):
        reading("tensorflow==${NOT_SET}")


def test_conda_may_put_the_version_in_brackets(reading):
    text = 'dependencies:\n  - tensorflow[version="2.15.0", build=cpu*]\n'
    assert reading(text).versions.tensorflow == "2.15.0"


def test_deep_yaml_is_one_message(reading):
    with pytest.raises(BadInput, match="too deeply nested"):
        reading("dependencies: " + "[" * 5000 + "]" * 5000)
