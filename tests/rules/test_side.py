import pytest
from gate_world import keras_of, slugs

from tfrepro.stacks.releases import minor


def stand_ins(document):
    return {each["id"]: each["differences"] for each in document["to"]["stand_ins"]}


def test_a_stand_in_is_named_with_its_differences(gate):
    document = gate.json("2.10", "tensorflow==2.15.0,python==3.10")
    assert (document["to"]["tensorflow"], document["to"]["recorded"]) == ("2.15.0", False)
    assert slugs(document) == ["lr"]
    [(stack, differences)] = stand_ins(document).items()
    assert stack == "tf2.15.1-py3.11"
    assert differences[0] == "TensorFlow 2.15.1, not 2.15.0"
    assert differences[1].startswith("Python 3.11")
    assert "--measure" in document["to"]["notes"][-1]


def test_stand_ins_that_disagree_give_unknown(gate):
    gate.add("new-keras", lambda stack: "loud" * (keras_of(stack) >= (3, 12)))
    document = gate.json("2.16", "tensorflow==2.17.1,keras==3.13.2")
    assert list(stand_ins(document)) == ["tf2.17.1-py3.11", "tf2.16.2-keras3.13.2-py3.11"]
    assert (document["verdict"], slugs(document, "unknown")) == ("unknown", ["new-keras"])
    assert "disagree" in document["unknown"][0]["note"]


def test_a_bump_that_leaves_an_unrecorded_stack_alone_passes(gate):
    gate.add("new-keras", lambda stack: "loud" * (keras_of(stack) >= (3, 12)))
    stack = "tensorflow[and-cuda]==2.17.1,keras==3.13.2"
    assert gate.json(stack, stack)["verdict"] == "pass"


def test_stand_ins_that_agree_give_an_answer(gate):
    assert "generator" in slugs(gate.json("2.15", "tensorflow==2.17.1,keras==3.13.2"))


@pytest.mark.parametrize(
    "target", ["2.99.0", "tensorflow==2.22.1,keras==3.99.0", "tf2.22.1-py3.13-gpu"]
)
def test_a_stack_that_nothing_recorded_resembles_is_never_a_pass(gate, target):
    status, output = gate.run("2.22", target)
    assert status == 3
    assert "No stand-in has" in output


def test_an_issue_that_only_the_users_stack_can_express_is_unknown(gate):
    gate.add("py", lambda s: "loud", '[applies]\nwhen = [{ python = ">=3.12" }]\nreason = "r"')
    assert slugs(gate.json("2.17", "tensorflow==2.17.1,python==3.12"), "unknown") == ["py"]


@pytest.mark.parametrize(
    ("pin", "section"),
    [
        ("", "conditional"),
        (",numpy==1.24.0", "conditional"),
        (",numpy==2.0.2", "findings"),
        (",numpy==2.1.0", "unknown"),
    ],
)
def test_a_repros_pins_bite_only_those_who_have_them(gate, pin, section):
    gate.add("abi", lambda stack: "loud", '[scripts.repro]\npins = ["numpy==2.0.2"]')
    document = gate.json("2.13", f"tensorflow==2.14.1{pin}")
    assert [name for name in ("conditional", "findings", "unknown") if document[name]] == [section]


def test_a_user_who_has_the_fixs_package_is_clear(gate):
    since = lambda stack: "loud" * (minor(stack.request.tensorflow) >= (2, 21))  # noqa: E731
    gate.add("board", since, '[scripts.fixed]\npins = ["tensorboard==2.20.0"]')
    assert slugs(gate.json("2.20", "2.21")) == ["board"]
    gate.write("requirements.txt", "tensorflow==2.21.0\ntensorboard==2.19.0\n")
    assert slugs(gate.json("2.20", "requirements.txt")) == []


@pytest.mark.parametrize(
    ("imported", "verdict"), [("import keras", "unknown"), ("from tensorflow import keras", "pass")]
)
def test_tf_keras_does_not_speak_for_the_standalone_keras_beside_it(gate, imported, verdict):
    gate.add("always", lambda stack: "loud", '[[triggers]]\ncall = "<keras>.old"')
    gate.write("train.py", f"{imported}\nkeras.old()\n")
    standalone = "tf2.0.4-keras2.3.1-py3.7"
    assert gate.json(standalone, "2.15", ".")["verdict"] == verdict
    assert gate.json("2.15", standalone, ".")["verdict"] == verdict


def test_a_break_is_still_found_from_standalone_keras(gate):
    gate.write("train.py", "import keras\nkeras.optimizers.Adam(lr=0.5)\n")
    assert slugs(gate.json("tf2.0.4-keras2.3.1-py3.7", "2.15", ".")) == ["lr"]
