"""The gate with the shipped census."""

import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tfrepro.census.store import Census
from tfrepro.cli import main
from tfrepro.workspace import Workspace

HEAD = "import numpy as np\nimport tensorflow as tf\nfrom tensorflow import keras\n"
GONE = "keras.layers.LocallyConnected1D(3, 2)"
GONE_SLUG = "api-tensorflow-keras-layers-locallyconnected1d"


@pytest.fixture
def gate(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def gate(code, before="2.15", after="2.22", format="json", head=HEAD):
        Path("a.py").write_text(f"{head}{code}\n")
        main(["gate", "a.py", "--from", before, "--to", after, "--format", format])
        output = capsys.readouterr().out
        return json.loads(output) if format in ("json", "sarif") else output

    return gate


def said(found):
    return [
        tuple(each["api"].values())[1:] if each["api"] else each["slug"]
        for each in found["findings"]
    ]


@pytest.mark.parametrize(
    ("before", "after", "code", "expected"),
    [
        ("2.15", "2.22", GONE, ("missing", None, None)),
        ("2.15", "2.22", "np.product([1])", ("missing", None, "numpy.prod")),
        (
            "2.15",
            "2.22",
            "keras.metrics.Mean().reset_states()",
            ("member", "reset_states", "reset_state"),
        ),
        ("2.15", "2.22", "model.layers[0].output_shape", ("member", "output_shape", None)),
        ("2.15", "2.22", "keras.layers.LSTM(2, time_major=True)", ("refused", "time_major", None)),
        (
            "2.15",
            "2.22",
            "keras.layers.Embedding(3, 4, input_length=3)",
            ("ignored", "input_length", None),
        ),
        ("2.15", "2.22", "keras.layers.AveragePooling2D()", ("required", "pool_size", None)),
        (
            "2.22",
            "2.15",
            "keras.optimizers.Lion()",
            ("default", "learning_rate", "learning_rate=0.001"),
        ),
        ("2.15", "2.22", "model.compile('adam', 'logcosh')", ("string", "logcosh", None)),
        (
            "2.10",
            "2.15",
            "from keras.layers.core import Dense",
            ("import", None, "keras.layers.Dense"),
        ),
        ("1.15", "2.15", "tf.reduce_sum(x, keep_dims=True)", ("refused", "keep_dims", "keepdims")),
        ("1.15", "2.15", "tf.nn.in_top_k(a, b, 1)", ("moved", "predictions", "predictions=")),
        ("2.22", "2.15", "keras.layers.RMSNormalization()", ("missing", None, None)),
    ],
)
def test_each_kind_of_break(gate, before, after, code, expected):
    found = gate(code, before, after)
    assert said(found) == [expected]
    assert found["findings"][0]["line"] == 4 and found["findings"][0]["first_bad"]
    silent = expected[0] in ("ignored", "default", "moved")
    assert found["findings"][0]["kind"] == ("wrong-result" if silent else "error")


@pytest.mark.parametrize(
    ("before", "after", "code"),
    [
        ("2.15", "2.22", "keras.layers.Dense(2, activation='relu', name='a').trainable"),
        ("2.15", "2.22", "keras.optimizers.Lion(1e-4); keras.optimizers.Lion(**settings)"),
        ("2.15", "2.22", "model.compile('adam', 'mse', metrics=['accuracy', 'mae'])"),
        ("2.15", "2.22", "keras.layers.NeverThere(); tf.Session()"),
        ("2.15", "2.22", "class M(keras.Model):\n def __init__(self): super().__init__(dtype=a)"),
        ("2.15", "tensorflow==2.18.1,tf-keras==2.18.0", GONE),
        ("1.15", "2.15", "tf.nn.avg_pool(x, 2, 2, 'SAME'); tf.compat.v2.nn.softmax(x, 1)"),
        ("2.10", "2.15", "tf.compat.v1.RunOptions.FULL_TRACE"),
        ("2.15", "2.15", GONE),
    ],
)
def test_what_works_is_no_finding(gate, before, after, code):
    assert gate(code, before, after)["findings"] == []


@pytest.mark.parametrize(
    "code",
    [
        f"if hasattr(keras.layers, 'LocallyConnected1D'): {GONE}",
        f"if tf.__version__ < '2.16': {GONE}",
        f"try: {GONE}\nexcept AttributeError: pass",
    ],
)
def test_a_guard_allows_for_it(gate, code):
    found = gate(code)
    assert found["verdict"] == "pass" and [each["slug"] for each in found["guarded"]] == [GONE_SLUG]


def test_a_fallback_import_is_judged_where_it_is_taken(gate):
    code = "try:\n from keras.layers.core import Dense\nexcept ImportError:\n from {} import Dense"
    assert gate(code.format("keras.layers"), "2.10", "2.15")["verdict"] == "pass"
    assert gate(code.format("keras.layers.core"), "2.10", "2.15")["verdict"] == "fail"


def test_code_that_chooses_tf_keras_keeps_its_names(gate):
    Path("requirements.txt").write_text("tensorflow==2.18.1\ntf-keras==2.18.0\n")
    head = f"import os\nos.environ['TF_USE_LEGACY_KERAS'] = '1'\n{HEAD}"
    assert gate(GONE, after="requirements.txt", head=head)["findings"] == []
    assert gate(GONE, after="requirements.txt")["findings"][0]["slug"] == GONE_SLUG


def test_the_first_bad_release_is_named(gate):
    found = gate("from keras.layers.core import Dense", "2.10", "2.22")
    assert found["findings"][0]["first_bad"] == "TensorFlow 2.13"


def test_the_catalogue_wins_only_for_the_same_thing(gate):
    assert said(gate("model.fit_generator(data)")) == ["fit-generator-removed"]
    both = gate("keras.optimizers.Adam(lr=0.1, jit_compile=False)")
    assert set(said(both)) == {"lr-silently-ignored", ("refused", "jit_compile", None)}


def test_an_issue_claims_the_names_that_the_census_finds_gone(gate):
    (found,) = gate("tf.reciprocal(x); tf.add(x, x)", "1.15", "2.15")["findings"]
    assert found["slug"] == "session-api-removed"
    assert found["api"]["replacement"] == "tensorflow.math.reciprocal"


def test_it_can_be_accepted(gate):
    assert gate(f"{GONE}  # tfrepro: accept {GONE_SLUG} -- never run")["verdict"] == "pass"
    accept = f'[[tool.tfrepro.accept]]\nissue = "{GONE_SLUG}"\nreason = "never run"\n'
    Path("pyproject.toml").write_text(accept)
    assert [each["slug"] for each in gate(GONE)["accepted"]] == [GONE_SLUG]


def test_every_format_has_it(gate):
    for format in ("text", "markdown", "github", "junit"):
        output = gate(GONE, format=format)
        assert GONE_SLUG in output and "LocallyConnected1D` is missing" in output
    assert ElementTree.fromstring(output.encode()).find(".//failure") is not None
    assert gate(GONE, format="sarif")["runs"][0]["results"][0]["ruleId"] == GONE_SLUG


def test_a_thousand_findings_stay_readable(gate):
    code = "\n".join([GONE] * 1000)
    assert len(gate(code)["findings"]) == 1000
    assert len(gate(code, format="text").splitlines()) < 30


def test_only_what_the_code_could_meet_is_listed_as_not_checked(gate):
    assert gate("tf.add(1, 2)")["unseen"] == []
    unseen = {each["slug"]: each for each in gate("keras.models.load_model(path)")["unseen"]}
    assert unseen["h5-lstm-time-major"]["line"] == 4
    assert unseen["h5-lstm-time-major"]["check"].startswith("tfrepro model FILE --from")


def test_what_could_not_be_resolved_is_counted(gate):
    code = "tf.add(1, 2); print(1)\nthing.reset_states()\nkeras.optimizers.SGD(**settings)"
    assert gate(code)["coverage"] == {"resolved": 1, "unresolved": 2, "traced": None}


def test_a_module_that_is_no_longer_an_attribute_must_be_imported(gate):
    assert said(gate("tf.keras.saving.load_model")) == [
        ("missing", None, "tensorflow.keras.saving")
    ]
    assert gate("from tensorflow.keras import saving\nsaving.load_model")["findings"] == []


def test_what_a_lazy_loader_refuses_is_missing(gate):
    assert gate("tf.compat.v1.nn.rnn_cell.GRUCell")["verdict"] == "fail"
    assert gate("from tensorflow.compat.v1.nn.rnn_cell import GRUCell")["findings"] == []


def test_an_optimizer_in_estimator_code_is_not_taken_for_a_keras_one(gate):
    code = "def step(optimizer): optimizer.aggregate_gradients(a)"
    assert gate(f"tf.compat.v1.train.AdamOptimizer\n{code}")["findings"] == []
    assert said(gate(code)) == [("member", "aggregate_gradients", None)]


def test_what_a_fallback_returns_is_allowed_for(gate):
    code = (
        "def losses():\n try: return tf.compat.v1.losses\n"
        " except AttributeError: return tf.losses\n"
        "losses().mean_squared_error"
    )
    assert gate(code)["findings"] == []


def test_a_release_that_the_census_lacks_is_never_a_pass(gate, monkeypatch):
    assert gate("tf.add(1, 2)")["verdict"] == "pass"
    columns = Workspace().census.columns
    without = {id: column for id, column in columns.items() if not id.startswith("tf2.22")}
    monkeypatch.setattr(Census, "columns", without)
    found = gate("tf.add(1, 2)")
    assert found["verdict"] == "unknown" and "census of the API lacks" in found["gaps"][0]


def test_each_missing_name_on_a_line_is_reported(gate):
    found = gate("tf.Session(config=tf.ConfigProto())", "1.15", "2.15")["findings"]
    names = [each["api"]["name"] for each in found]
    assert names == ["tensorflow.Session", "tensorflow.ConfigProto"]
