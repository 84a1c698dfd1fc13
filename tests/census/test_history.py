"""`tfrepro show NAME`, on a small census over the real stacks."""

import json

import pytest

from tfrepro.census.facts import Fact
from tfrepro.census.store import Column, write_census
from tfrepro.cli import main
from tfrepro.workspace import Workspace

LAYERS = "tensorflow.keras.layers"
MODEL = "tensorflow.keras.models.Model"


def facts(stack):
    old = stack.release_of("tensorflow") < (2, 0)
    modules = ("tensorflow", "tensorflow.keras", LAYERS, "tensorflow.keras.models", "numpy")
    found = dict.fromkeys(modules, Fact("ai"))
    found["tensorflow.log"] = Fact("a", "x") if old else Fact(now="tensorflow.math.log")
    found[f"{LAYERS}.Dense"] = Fact("a", "units|rate=0.5|old=" if old else "units|rate=0.1|new=")
    found[f"{LAYERS}.Stub"] = Fact("a", "|", raises="" if old else "ImportError: it is gone.")
    found[MODEL] = Fact(
        "a", members=("fit lr" if old else "fit",), successors="" if old else "lr>learning_rate"
    )
    found[f"{MODEL}().fit"] = Fact("a", "x" if old else "x=1")
    return found | ({"numpy.float": Fact("a")} if stack.release_of("numpy") < (1, 24) else {})


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    folder = tmp_path_factory.mktemp("catalogue")
    (folder / "repros").mkdir()
    stacks = [stack for stack in Workspace().stacks if stack.axis == "tensorflow"]
    write_census(
        folder / "matrix" / "census", [(Column(s.id, "0", None), facts(s)) for s in stacks]
    )
    return folder


@pytest.fixture
def show(root, capsys):
    def command(name, *arguments, status=0):
        assert main(["show", name, "--catalogue", str(root), *arguments]) == status
        return "".join(capsys.readouterr())

    return command


@pytest.mark.parametrize("name", ["tf.log", "tensorflow.log", "tf.log()", "api-tensorflow-log-x"])
def test_a_removed_name_has_its_releases_and_its_replacement(show, name):
    assert show(name).splitlines() == [
        "tensorflow.log",
        "",
        "Exists    TensorFlow <=1.15",
        "Missing   TensorFlow >=2.0",
        "Instead   tensorflow.math.log",
    ]


def test_only_parameters_that_changed_are_listed(show):
    found = json.loads(show("tf.keras.layers.Dense", "--format", "json"))
    assert (found["slug"], found["missing"]) == ("api-tensorflow-keras-layers-dense", None)
    assert {
        each["name"]: each["range"] or [tuple(default.values()) for default in each["defaults"]]
        for each in found["parameters"]
    } == {
        "old": "TensorFlow <=1.15",
        "new": "TensorFlow >=2.0",
        "rate": [("0.5", "TensorFlow <=1.15"), ("0.1", "TensorFlow >=2.0")],
    }


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("tf.keras.layers.Stub", "Raises    TensorFlow >=2.0: ImportError: it is gone."),
        ("tf.keras.Model.fit", "Required on TensorFlow <=1.15"),
        ("tf.keras.models.Model.lr", "Instead   learning_rate"),
        ("np.float", " to 1.23\nMissing   NumPy 1.24 to "),
    ],
)
def test_raising_names_methods_members_and_numpy(show, name, line):
    assert line in show(name)


@pytest.mark.parametrize(
    ("name", "hint"),
    [
        ("tf.keras.layer.Dnse", f"did you mean {LAYERS}.Dense?"),
        ("tf.Dense", f"did you mean {LAYERS}.Dense?"),
        ("tf.keras.models.Model.fitt", f"did you mean {MODEL}.fit?"),
        ("os.path", "write it in full"),
        ("..", "write it in full"),
        ("api-nothing", "write it in full"),
    ],
)
def test_an_unknown_name_is_bad_input(show, name, hint):
    assert hint in show(name, status=2)
