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
np.savez("rows.npz", rows := np.random.RandomState(0).normal(5, 2, (8, 3)).astype("float32"))

import nets
net = nets.compiled()
net.get_layer("scale").adapt(rows)
net.fit(rows, rows[:, :2], epochs=3, verbose=0)
net.save_weights("net.h5")
net.save("net.keras")
np.save("net.npy", net(rows))
state = tf.train.Checkpoint(step=tf.Variable(3), net=net, opt=net.optimizer)
tf.train.CheckpointManager(state, "run", 1).save()
own = nets.Own()
own(rows)
own.save_weights("own/weights")
tf.train.Checkpoint(one=own, other=net).write("both/ckpt")
"""
NETS = """
from tensorflow import keras
import tensorflow as tf
L = keras.layers

def net(activation="tanh", units=3):
    x = keras.Input((3,))
    layers = [L.Dense(units, name="inner"), L.Dense(3, activation=activation, name="gate")]
    scaled = L.Normalization(name="scale")(x)
    tower = keras.Sequential(layers, name="tower")
    return keras.Model(x, L.Dense(2)(scaled + tower(scaled)))

def compiled():
    model = net()
    model.compile(keras.optimizers.Adam(0.02, beta_1=0.8), "mse")
    return model

def other_gate(): return net("relu")
def wider(): return net(units=5)
def number(): return 3

class Own(keras.Model):
    def __init__(self, layers=("first", "second"), **kwargs):
        super().__init__(**kwargs)
        self.order = " ".join(layers)
        for name in layers:
            setattr(self, name, L.Dense(3))
    def call(self, x):
        for name in self.order.split():
            x = tf.tanh(getattr(self, name)(x))
        return x

def longer(): return Own(("first", "second", "third"))
def shorter(): return Own(("first",))

def shorter_on_keras3():
    model = Own()
    if hasattr(keras, "ops"):
        model.order = "first"
    return model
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
    (folder / "nets.py").write_text(NETS)
    made = runner.run_command(Workspace().stacks_by_id[OLD], ["-B", script.name], folder)
    assert made.outcome.status == "passed", made.output
    (folder / "cut.h5").write_bytes((folder / "lstm.h5").read_bytes()[:5000])
    (folder / "lstm.h5").rename(folder / "lstm.keras")  # as TensorFlow 2.10 names it
    return folder


@pytest.fixture
def model(runner, folder, monkeypatch, capsys):
    monkeypatch.setattr(check, "Runner", lambda: runner)
    monkeypatch.chdir(folder)

    def model(*arguments, status, old=OLD):
        before = {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
        assert main(["model", *arguments, "--from", old, "--to", NEW, "--format", "json"]) == status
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
    assert found["routes"][0]["first_layer"]["class"] == "Dense"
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
        ("random.h5 --inputs rows.npz", 3, "does not agree with itself"),
        ("net.h5", 2, "with --build MODULE:FUNCTION"),
        ("net.h5 --build nets", 2, "give MODULE:FUNCTION"),
        ("net.h5 --build absent:net", 2, "there is no module absent"),
        ("net.h5 --build nets:absent", 2, "nets has no absent"),
        ("net.h5 --build nets:number", 2, "it returned int, not a Keras model"),
        ("net.h5 --build nets:wider", 2, "does not fit the model of nets:wider"),
        ("own --build nets:Own", 2, "Call the model once in the builder, or give --inputs"),
        ("own --build nets:longer --inputs rows.npz", 2, "third/kernel (3, 3) is not restored"),
        ("own --build nets:shorter --inputs rows.npz", 2, "the file's second/kernel is not used"),
        ("both --build nets:net", 2, "(one, other), give --key"),
        ("net.keras --save net.h5", 2, "it exists"),
    ],
)
def test_refusals_name_the_cause(model, arguments, status, message):
    assert message in model(*arguments.split(), status=status)


def test_a_checkpoint_arrives_with_its_optimizer(model, runner, folder, tmp_path):
    found = model("run", "--build", "nets:compiled", "--save", f"{tmp_path}/new.keras", status=0)
    assert routes(found) == [("checkpoint", False, "incomplete"), ("carry", False, "same")]
    assert (found["verdict"], found["saved"]["optimizer_state"]) == ("needs-route", True)
    assert [path.name for path in tmp_path.iterdir()] == ["new.keras"]
    (script := tmp_path / "load.py").write_text(
        f"""
import keras, numpy as np
model = keras.models.load_model("{tmp_path}/new.keras")
np.testing.assert_allclose(model(np.load("rows.npz")["arr_0"]), np.load("net.npy"), atol=1e-5)
assert (int(model.optimizer.iterations), model.optimizer.beta_1) == (3, 0.8)
assert all(np.any(slot) for slot in model.optimizer.variables)
""".replace('np.load("', f'np.load("{folder}/')
    )
    run = runner.run_script(Workspace().stacks_by_id[NEW], script)
    assert run.outcome.status == "passed", run.output


def test_a_nested_layer_is_named_and_nothing_is_saved(model, tmp_path):
    found = model("net.keras", "--build", "nets:other_gate", "--save", f"{tmp_path}/a.h5", status=1)
    (carried,) = (route for route in found["routes"] if route["route"] == "carry")
    assert (found["verdict"], found["saved"]["written"]) == ("different", False)
    assert carried["first_layer"]["name"] == "tower/gate"
    assert not carried["first_layer"]["input_differs"]
    assert not any(tmp_path.iterdir())


def test_one_subclassed_model_of_a_checkpoint_is_saved_as_weights(model, tmp_path):
    options = ["--key", "one", "--inputs", "rows.npz", "--save", f"{tmp_path}/new.weights.h5"]
    found = model("both/ckpt.index", "--build", "nets.py:Own", *options, status=0)
    assert found["notes"] == ["Not read from the checkpoint: other."]
    assert "model(inputs)" in found["saved"]["code"]
    assert not found["saved"]["optimizer_state"]
    assert (tmp_path / "new.weights.h5").is_file()


def test_a_weight_with_no_place_on_the_target_is_named(model):
    found = model(
        "own/weights", "--build", "nets:shorter_on_keras3", "--inputs", "rows.npz", status=1
    )
    assert routes(found)[1] == ("carry", False, "incomplete")
    assert "second/kernel (3, 3) has no place" in found["routes"][1]["unplaced"]


def test_a_lambda_from_python_2_is_built_without_running_its_bytecode(model, runner, tmp_path):
    oldest = "tf1.2.1-keras2.0.6-py2.7"  # its h5py cannot say whether an array is external
    (source := tmp_path / "old.py").write_text("""
from keras import layers, models
def build():
    return models.Sequential([layers.Dense(3, input_shape=(4,)), layers.Lambda(lambda x: x * 2)])
""")
    argv = ["-c", "import old; old.build().save('old.h5')"]
    runner.run_command(Workspace().stacks_by_id[oldest], argv, tmp_path)
    found = model(str(tmp_path / "old.h5"), "--build", f"{source}:build", old=oldest, status=1)
    assert routes(found) == [("plain", False, "not-run"), ("load-weights", False, "same")]
