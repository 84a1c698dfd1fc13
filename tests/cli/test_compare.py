"""`tfrepro compare` on real TensorFlow. The tests share one runner, and so its imports."""

import json
from contextlib import nullcontext
from pathlib import Path

import pytest

from tfrepro.cli import bisect, compare, main
from tfrepro.compare import runs
from tfrepro.running.runner import Runner

pytestmark = pytest.mark.tensorflow

IMPORTS = "import numpy as np\nimport tensorflow as tf\nfrom tensorflow import keras\n"
DATA = "layers = keras.layers\nx, y = np.random.rand(64, 4), np.random.rand(64, 1)\n"
SCRIPTS = Path(__file__).parents[2] / "benchmarks" / "training"


def fit(*hidden, optimizer="'adam'"):
    layers = ", ".join(["layers.InputLayer((4,))", *hidden, "layers.Dense(1)"])
    return (
        f"model = keras.Sequential([{layers}])\n"
        f"model.compile({optimizer}, 'mse', metrics=['mae'])\n"
        "model.fit(x, y, batch_size=8, epochs=10**6)\n"
    )


@pytest.fixture(scope="module")
def runner():
    with Runner() as runner:
        yield runner


@pytest.fixture
def run(runner, tmp_path, monkeypatch, capsys):
    (tmp_path / "app").mkdir()
    monkeypatch.chdir(tmp_path / "app")
    for command in (compare, bisect):
        monkeypatch.setattr(command, "Runner", lambda: nullcontext(runner))

    def run(source, *options, old="2.15", new="2.22", status, text=False):
        whole = source.read_text() if isinstance(source, Path) else IMPORTS + DATA + source
        Path("train.py").write_text(whole)
        words = ["--from", old, "--to", new, *options, "--format", "text" if text else "json"]
        found = main(["compare", *words, "--", "train.py"])
        out, err = capsys.readouterr()
        assert found == status, out + err
        return json.loads(out) if out and not text else out or err

    return run


def causes(document):
    return [(each["name"], each["what"]) for each in document["differences"]]


def known(document):
    return [entry["slug"] for each in document["differences"] for entry in each["known"]]


def test_an_unseeded_script_with_dropout_trains_the_same(run):
    text = run(fit("layers.Dense(8, 'relu')", "layers.Dropout(0.5)"), status=0, text=True)
    assert text.startswith("SAME") and "3 steps of 3 layers" in text
    assert "Given the same random numbers: dropout." in text


def test_each_cause_is_named_and_nothing_that_follows(run):
    hidden = "layers.Dense(8)", "layers.Dense(8, 'hard_sigmoid', name='gate')"
    found = run(fit(*hidden, optimizer="keras.optimizers.Lion()"), "--steps", "2", status=1)
    assert causes(found) == [("gate", "output"), ("Lion", "update")]
    gate, lion = found["differences"]
    assert (gate["path"], gate["line"], found["steps"]) == ("train.py", 6, 2)
    assert lion["size"] == pytest.approx(0.9, 1e-3)
    assert lion["settings"]["learning_rate"] == {"from": "0.0001", "to": "0.001"}
    assert known(found)[0] == "hard-sigmoid-redefined"


@pytest.mark.parametrize(
    ("slug", "cause"),
    [
        ("add-drops-mask", ("add", "output")),
        ("tf-variable-not-tracked", ("factor", "update")),
        ("trainable-after-compile", ("critic", "update")),
        ("weight-names-lose-their-path", ("body", "update")),
    ],
)
def test_a_planted_change_is_found_where_it_starts(run, slug, cause):
    found = run(SCRIPTS / "planted" / f"{slug}.py", status=1)
    assert (causes(found)[0], known(found)[0]) == (cause, slug)


@pytest.mark.parametrize("script", ["ordinary/dcgan", "kinds/gan_train_step"])
def test_several_optimizers_and_the_scripts_own_noise(run, script):
    assert run(SCRIPTS / f"{script}.py", status=0)["steps"] == 3


def test_a_graph_is_compared_with_eager_training(run):
    source = fit("layers.Dense(8, 'hard_sigmoid', name='gate')", "layers.Dropout(0.5)")
    assert causes(run(source, old="tf1.12.0-py3.6", status=1)) == [("gate", "output")]


CUSTOM = """
class Odd(layers.Layer):
    def call(self, h):
        return %s
def error(a, b):
    return tf.abs(a - b) * %s
model = keras.Sequential([layers.Dense(4), Odd(name='odd'), layers.BatchNormalization(momentum=%s,
    name='norm'), layers.Dense(1, kernel_regularizer=keras.regularizers.l2(%s), name='head')])
model.compile('sgd', error)
model.fit(x, y, batch_size=8)
"""


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (("h + tf.stop_gradient(h)", 1, 0.9, 1), [("odd", "gradient")]),
        (("2 * h", 2, 0.5, 1), [("error", "loss"), ("norm", "state")]),
        (("2 * h", 1, 0.9, 2), [("head", "loss")]),
    ],
)
def test_other_source_on_the_same_stack(run, values, expected):
    Path("../old").mkdir()
    Path("../old/train.py").write_text(IMPORTS + DATA + CUSTOM % ("2 * h", 1, 0.9, 1))
    assert causes(run(CUSTOM % values, "--before", "../old", old="2.22", status=1)) == expected


def test_what_cannot_be_paired_is_never_the_same(run):
    Path("../old").mkdir()
    Path("../old/train.py").write_text(IMPORTS + DATA + fit("layers.Dense(4)"))
    source = fit("layers.Dense(4)", "layers.Dense(4, name='extra')")
    found = run(source, "--before", "../old", old="2.22", status=3)
    assert found["verdict"] == "unknown" and "has extra" in found["not_compared"][0]


def test_labels_that_no_run_repeats_are_no_difference(run):
    loop = """
w = tf.Variable(1.0)
for _ in range(9):
    with tf.GradientTape() as tape:
        loss = (w - int.from_bytes(open('/dev/urandom', 'rb').read(4), 'big')) ** 2
    w.assign_sub(0 * tape.gradient(loss, w) + 1)
"""
    found = run(loop, "--steps", "6", status=3)
    assert "differ as well" in found["not_compared"][0]


def test_a_later_fit_is_reached_and_nothing_is_saved_outside(run, tmp_path):
    (best := tmp_path / "best.weights.h5").write_text("trained")
    between = f"model.save_weights({str(best)!r})\n"
    found = run(fit("layers.Dense(2)") + between + fit("layers.Dense(3, 'hard_sigmoid')"), status=1)
    assert (found["steps"], best.read_text()) == (6, "trained")


def test_a_failure_on_the_new_stack_is_named(run):
    found = run(fit("layers.Dense(2)", optimizer="keras.optimizers.Adam(lr=1)"), status=3)
    assert "train.py:7" in found["not_compared"][0] and found["known"] == ["lr-silently-ignored"]


def test_refusals(run, monkeypatch):
    assert "trains nothing" in run("layers.Dense(1)(x)", status=3)
    assert "Keras 2.2 or later" in run("", old="tf1.8.0-keras2.1.6-py3.6", status=3)
    monkeypatch.setattr(runs, "MAX_BYTES", 10**6)
    assert "fewer --steps" in run(fit("layers.Dense(10**4)"), status=2)


def test_bisect_follows_a_difference_without_an_assertion(run, capsys):
    Path("train.py").write_text((SCRIPTS / "planted/sparsemax-wrong-threshold.py").read_text())
    ends = ["--good", "tf2.22.1-keras3.15.1-py3.13", "--bad", "tf2.22.1-py3.13"]
    assert main(["bisect", *ends, "--compare", "--format", "json", "--", "train.py"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert (found["package"], found["first_bad"]) == ("keras", "3.16.0")
    assert (found["difference"]["name"], found["difference"]["what"]) == ("dense_1", "output")


@pytest.mark.parametrize("form", ["text", "sarif"])
def test_the_gate_says_that_it_did_not_compare_the_numbers(run, capsys, form):
    source = fit("layers.Dense(2)").replace("10**6", "1")
    Path("my train.py").write_text(IMPORTS + DATA + source)
    words = ["--from", "1.12", "--to", "1.12", "--env", "KEY=secret", "--", "my train.py"]
    assert main(["gate", "--format", form, *words]) == 0
    out = capsys.readouterr().out
    assert "the numbers were not compared" in out and "secret" not in out
    assert "tfrepro compare --from 1.12 --to 1.12 --env KEY -- 'my train.py'" in out
