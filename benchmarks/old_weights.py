"""`python -m benchmarks.old_weights`: do weights that an old Keras saved reach the newest?

Each old release trains a model for two steps and saves it in every format that it can. Then
`tfrepro model --build --save` runs on each file. A plain script, which uses nothing of tfrepro's,
loads the result and compares it with what the model predicted before it was ever saved.
"""

import argparse
import json
import resource
import subprocess
import sys
from pathlib import Path

from tfrepro.running.outcome import Limits
from tfrepro.running.runner import Runner
from tfrepro.trials.wording import describe
from tfrepro.workspace import Workspace

TARGET = "tf2.22.1-py3.13"
SOURCES = {
    "2.2.5": "tf1.14.0-keras2.2.5-py3.7",
    "2.2.4-tf": "tf1.15.5-py3.7",
    "2.10": "tf2.10.1-py3.9",
    "2.15": "tf2.15.1-py3.11",
}
MODELS = ("resnet50", "bilstm", "subclassed")
FORMATS = ("checkpoint", "weights", "whole")
_LIMITS = Limits(seconds=1800, memory_mb=8000)

# What a user would have written, with Keras's defaults.
NETS = """\
import numpy as np
import tensorflow as tf

if tf.__version__.startswith("1.14"):
    import keras
else:
    from tensorflow import keras
L = keras.layers


def resnet50():
    return keras.applications.ResNet50(weights=None, input_shape=(64, 64, 3), classes=10)


def bilstm(**settings):
    words = L.Input((12,), dtype="int32")
    x = L.Embedding(50, 8)(words)
    x = L.Bidirectional(L.LSTM(8, return_sequences=True, **settings))(x)
    x = L.Bidirectional(L.LSTM(8, **settings))(x)
    return keras.Model(words, L.Dense(10, activation="softmax")(x))


class Block(keras.Model):
    def __init__(self, **kwargs):
        super(Block, self).__init__(**kwargs)
        self.second = L.Dense(6)
        self.first = L.Dense(6, activation="relu")
        self.norm = L.BatchNormalization()

    def call(self, x):
        return x + self.norm(self.second(self.first(x)))

    def compute_output_shape(self, shape):  # Keras 2.2.5 needs it
        return shape


class Net(keras.Model):
    def __init__(self, **kwargs):
        super(Net, self).__init__(**kwargs)
        self.lower = Block()
        self.upper = Block()
        self.head = L.Dense(10, activation="softmax")

    def call(self, x):
        return self.head(self.upper(self.lower(x)))


def subclassed():
    model = Net()
    model.predict(np.zeros((1, 6), "float32"), verbose=0)
    return model


# What the user changes once `tfrepro model` has named a layer.
def old_hard_sigmoid(x):
    return tf.clip_by_value(0.2 * x + 0.5, 0.0, 1.0)


keras.utils.get_custom_objects()["old_hard_sigmoid"] = old_hard_sigmoid


def bilstm_mended():
    return bilstm(recurrent_activation=old_hard_sigmoid)


def resnet50_mended():
    model = resnet50()
    for layer in model.layers:
        if isinstance(layer, L.BatchNormalization):
            layer.epsilon = 1e-3
    return model
"""

_TRAIN = """\
import json, os, sys
import numpy as np
import tensorflow as tf
import nets

name = sys.argv[1]
random = np.random.RandomState(0)
x = {
    "resnet50": random.uniform(size=(8, 64, 64, 3)).astype("float32"),
    "bilstm": random.randint(50, size=(8, 12)).astype("int32"),
    "subclassed": random.normal(size=(8, 6)).astype("float32"),
}[name]
model = getattr(nets, name)()
rate = 1e-4 if name == "resnet50" else 0.05
model.compile(nets.keras.optimizers.Adam(rate), "categorical_crossentropy")
for _ in range(2):
    model.train_on_batch(x, np.eye(10, dtype="float32")[:8])
np.savez("truth.npz", x=x, y=model.predict(x, verbose=0))

def saver(path):
    tf.train.Saver().save(nets.keras.backend.get_session(), "./" + path, write_meta_graph=False)

ways = {
    "checkpoint": [
        ("ckpt", "save_weights", lambda path: model.save_weights(path, save_format="tf")),
        ("ckpt", "Checkpoint", lambda path: tf.train.Checkpoint(model=model).write(path)),
        ("ckpt", "Saver", saver),
    ],
    "weights": [("weights.h5", "save_weights", model.save_weights)],
    "whole": [
        ("whole.h5", "HDF5", model.save),
        ("whole", "SavedModel", lambda path: model.save(path, save_format="tf")),
    ],
}
written = {}
for format, tries in ways.items():
    written[format] = {"refused": []}
    for path, way, write in tries:
        try:
            write(path)
        except Exception as error:
            words = " ".join(str(error).split())[:70]
            written[format]["refused"].append("%s: %s %s" % (way, type(error).__name__, words))
        else:
            written[format].update(path=path, way=way)
            break
with open("written.json", "w") as stream:
    json.dump(written, stream)
"""

_CONFIRM = """\
import sys
import numpy as np

exec(sys.argv[1])
truth = np.load("truth.npz")
np.testing.assert_allclose(model.predict(truth["x"], verbose=0), truth["y"], 1e-4, 1e-5)
"""


def carry(runner: Runner, folder: Path, source: str, path: str, builder: str) -> tuple[bool, str]:
    """Whether the weights arrived, and how or why not."""
    (folder / "new.keras").unlink(missing_ok=True)
    command = [Path(sys.executable).with_name("tfrepro"), "model", path, "--format", "json"]
    command += ["--from", source, "--to", TARGET, "--build", f"nets:{builder}"]
    done = subprocess.run([*command, "--save", "new.keras"], cwd=folder, capture_output=True)
    if done.returncode > 1 or not done.stdout:
        return False, f"exit {done.returncode}: {done.stderr.decode().splitlines()[-1]}"
    found = json.loads(done.stdout)
    (folder / f"{path}-{builder}.json").write_bytes(done.stdout)
    if not found["saved"]["written"]:
        layers = [route["first_layer"] for route in found["routes"] if route["first_layer"]]
        return False, f"differs at {layers[0]['name']}" if layers else found["saved"]["problem"]
    argv = ["-c", _CONFIRM, found["saved"]["code"]]
    run = runner.run_command(Workspace().stacks_by_id[TARGET], argv, folder, limits=_LIMITS)
    if run.outcome.status != "passed":
        return False, f"WRONG, by the plain script: {describe(run.outcome)}"
    route = [route["route"] for route in found["routes"] if route["result"] == "same"][-1]
    return True, f"arrives ({route}{', with the optimizer' * found['saved']['optimizer_state']})"


def cell(runner: Runner, folder: Path, source: str, model: str, format: str) -> str:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "nets.py").write_text(NETS)
    if not (folder / "written.json").exists():
        (folder / "train.py").write_text(_TRAIN)
        stack = Workspace().stacks_by_id[source]
        run = runner.run_command(stack, ["train.py", model], folder, limits=_LIMITS)
        if run.outcome.status != "passed":
            return f"cannot be trained: {describe(run.outcome)}"
    written = json.loads((folder / "written.json").read_text())[format]
    steps = [f"cannot {refusal}" for refusal in written["refused"]]
    if "path" in written:
        arrived, words = carry(runner, folder, source, written["path"], model)
        steps.append(f"{written['way']}: {words}")
        if not arrived and words.startswith("differs") and f"def {model}_mended" in NETS:
            _, words = carry(runner, folder, source, written["path"], f"{model}_mended")
            steps.append(f"with that mended: {words}")
    return "; ".join(steps)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the models, which a later run uses again")
    for option, choices in (("--keras", SOURCES), ("--models", MODELS), ("--formats", FORMATS)):
        parser.add_argument(option, nargs="+", choices=choices, default=list(choices))
    options = parser.parse_args()
    print("| Keras | Model | Format | Result | Processor time |\n|---|---|---|---|---|")
    for keras in options.keras:
        for model in options.models:
            for format in options.formats:
                before = _processor_seconds()
                with Runner() as runner:
                    folder = options.folder.absolute() / keras / model
                    result = cell(runner, folder, SOURCES[keras], model, format)
                seconds = _processor_seconds() - before
                print(f"| {keras} | {model} | {format} | {result} | {seconds:.0f} s |", flush=True)


def _processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


if __name__ == "__main__":
    main()
