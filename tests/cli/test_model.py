"""`tfrepro model` on models that real TensorFlow 2.15 has just saved."""

import json

import pytest
from gate_world import FAULTS

from tfrepro.cli import main
from tfrepro.models import check
from tfrepro.running.runner import Runner
from tfrepro.workspace import Workspace

pytestmark = pytest.mark.tensorflow

OLD, NEW = "tf2.15.1-py3.11", "tf2.22.1-py3.13"
MAKE = """
import numpy as np
import tensorflow as tf
from tensorflow import keras

L = keras.layers
keras.utils.set_random_seed(0)
def save(path, *layers):
    keras.Sequential([keras.Input((4, 3)), *layers]).save(path)

save("lstm.h5", L.LSTM(2))
save("hard.h5", L.Dense(2, activation="hard_sigmoid"))
save("flat.h5", L.Dense(2, kernel_initializer="zeros"))
y = keras.Input((3,))
heads = {"b": L.Dense(1, name="first")(y), "a": L.Dense(1, name="second")(y)}
keras.Model(y, heads).save("exported")
save("lambda.h5", L.Lambda(lambda x: x))
x = keras.Input((3,))
keras.Model(x, L.Dropout(0.5, seed=1)(x, training=True)).save("random.h5")
class Saves(tf.Module):
    @tf.function(input_signature=[tf.TensorSpec([None, 4])])
    def serve(self, x):
        tf.raw_ops.Save(filename="written.txt", tensor_names=["x"], data=[x])
        return x
saves = Saves()
tf.saved_model.save(saves, "saves", signatures=saves.serve)
name = keras.Input((), dtype="string")
keras.Model(name, tf.io.matching_files(name)).save("reads.h5")
np.savez("wide.npz", np.ones((2, 4, 9)))
"""


@pytest.fixture(scope="module")
def runner():
    """One for every test, so that each TensorFlow is imported once."""

    class Shared(Runner):
        def close(self):
            pass

    yield (shared := Shared())
    Runner.close(shared)


@pytest.fixture(scope="module")
def folder(runner, tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    (script := folder / "make.py").write_text((FAULTS / "models/make.py").read_text() + MAKE)
    made = runner.run_script(Workspace().stacks_by_id[OLD], script, keep=folder)
    assert made.outcome.status == "passed", made.output
    (folder / "cut.h5").write_bytes((folder / "lstm.h5").read_bytes()[:5000])
    (folder / "lstm.h5").rename(folder / "lstm.keras")  # as TensorFlow 2.10 names it
    return folder


@pytest.fixture
def model(runner, folder, monkeypatch, capsys):
    monkeypatch.setattr(check, "Runner", lambda: runner)
    monkeypatch.chdir(folder)

    def model(*arguments, status):
        before = {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
        assert main(["model", *arguments, "--from", OLD, "--to", NEW, "--format", "json"]) == status
        assert {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()} == before
        output = capsys.readouterr()
        return json.loads(output.out) if status < 2 else output.err

    return model


def routes(found):
    return [(route["route"], route["tf_keras"], route["result"]) for route in found["routes"]]


def test_the_printed_route_works_by_itself(model, runner, folder, tmp_path):
    found = model("lstm.keras", status=1)
    assert (found["format"], found["verdict"]) == ("hdf5", "needs-route")
    assert routes(found)[-1] == ("drop-keys", False, "same")
    (script := tmp_path / "load.py").write_text(
        found["code"] + "\nassert model.layers[0].units == 2"
    )
    run = runner.run_script(Workspace().stacks_by_id[NEW], script, inputs=folder)
    assert run.outcome.status == "passed", run.output


def test_hard_sigmoid_predicts_differently(model):
    found = model("hard.h5", status=1)
    assert routes(found) == [("plain", False, "different"), ("plain", True, "same")]
    assert "hard_sigmoid" in found["notes"][0]
    assert model("hard.h5", "--atol", "1", status=0)["verdict"] == "same"


def test_a_saved_model_is_served_by_a_layer_with_its_outputs_paired(model):
    assert ("tfsm-layer", False, "same") in routes(model("exported", status=1))


@pytest.mark.parametrize("name", ["pixels", "table"])
def test_inputs_are_scaled_as_the_model_expects(model, name):
    assert model(f"{name}.h5", status=1)["verdict"] == "different"


def test_an_unzipped_model_is_read(runner, tmp_path):
    save = "keras.Sequential([keras.Input((3,)), keras.layers.Dense(2)]).save('m', zipped=False)"
    (script := tmp_path / "make.py").write_text(f"import keras\n{save}")
    runner.run_script(Workspace().stacks_by_id[NEW], script, keep=tmp_path)
    assert (
        main(["model", str(tmp_path / "m"), "--from", NEW, "--to", "tf2.22.1-keras3.15.1-py3.13"])
        == 0
    )


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("lambda.h5", 2, "a Lambda layer. If you trust the model, pass --allow-code"),
        ("writes", 2, "a PrintV2 op that writes a file"),
        ("saves", 2, "a Save op"),
        ("reads.h5", 2, "a layer that calls tf.io.matching_files"),
        ("flat.h5", 3, "cannot show whether it predicts the same"),
        ("cut.h5", 2, "cut.h5 is damaged"),
        ("flat.h5 --inputs wide.npz", 2, "has the shape (2, 4, 9)"),
        ("random.h5", 3, "does not agree with itself"),
    ],
)
def test_refusals_name_the_cause(model, arguments, status, message):
    assert message in model(*arguments.split(), status=status)
