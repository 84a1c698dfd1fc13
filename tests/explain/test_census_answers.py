"""What the shipped census says of errors that have no catalogue entry."""

import io
import json

import pytest

from tfrepro.cli import main
from tfrepro.explain.lookup import look_up
from tfrepro.workspace import Workspace

WORKSPACE = Workspace()
FRAME = 'Traceback (most recent call last):\n  File "a.py", line 3, in <module>\n    {}\n'
LOG = "AttributeError: module 'tensorflow' has no attribute 'log'"
NO_WHEEL = "ERROR: No matching distribution found for "


def lacks(module, word):
    return f"AttributeError: module '{module}' has no attribute '{word}'"


def object_lacks(kind, word):
    return f"AttributeError: '{kind}' object has no attribute '{word}'"


def refuses(function, word):
    return f"TypeError: {function}() got an unexpected keyword argument '{word}'"


@pytest.fixture
def run(monkeypatch, capsys):
    def command(text, *arguments):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
        return main(["explain", *arguments]), capsys.readouterr().out

    return command


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (LOG, "tensorflow.log was removed | TensorFlow <=1.15 | `tensorflow.math.log`"),
        (LOG.partition(": ")[2], "tensorflow.log was removed"),
        (lacks("tensorflow._api.v2.train", "AdamOptimizer"), "compat.v1.train.AdamOptimizer"),
        (
            lacks("keras._tf_keras.keras.layers", "LocallyConnected1D"),
            "was removed | TensorFlow 1.4 to 2.15; tf-keras 2.16 | TF_USE_LEGACY_KERAS",
        ),
        (
            lacks("keras.api._v2.keras.layers", "GroupNormalization"),
            "too new for your TensorFlow | TensorFlow >=2.11",
        ),
        (lacks("keras.optimizers", "Adam"), "is missing from your Keras | >=2.9"),
        (lacks("tensorflow", "Sesion"), "never there | `tensorflow.Session`"),
        (lacks("tensorflow", "Dense"), "never there | `tensorflow.keras.layers.Dense`"),
        (lacks("numpy", "product"), "was removed | to 1.26 | `numpy.prod`"),
        (lacks("numpy", "trapezoid"), "too new for your NumPy | NumPy 2.0 to"),
        (
            FRAME.format("tf.train.Checkpoint()") + object_lacks("module", "Checkpoint"),
            "tensorflow.train.Checkpoint is too new | >=1.9",
        ),
        (object_lacks("Mean", "reset_states"), "was removed | `reset_state`"),
        (object_lacks("Functional", "export"), "too new | >=2.12"),
        (
            FRAME.format("tf.keras.Sequential().fitt()") + object_lacks("Sequential", "fitt"),
            "`fit`",
        ),
        ("ModuleNotFoundError: No module named 'keras.layers.core'", "removed | `keras.layers`"),
        ("ModuleNotFoundError: No module named 'tensorflow.keras.layer'", "keras.layers`?"),
        (
            FRAME.format("from keras.layers.merge import add")
            + "ImportError: No module named layers.merge",
            "keras.layers.merge was removed | `keras.layers.add`",
        ),
        (
            "ImportError: cannot import name 'multi_gpu_model' from 'tensorflow.keras.utils'",
            "was removed | TensorFlow 1.5 to 2.3",
        ),
        (
            FRAME.format("from keras.utils import multi_gpu_model")
            + "ImportError: cannot import name multi_gpu_model",
            "keras.utils.multi_gpu_model was removed",
        ),
        (
            FRAME.format("tf.nn.dropout(x, keep_prob=1)") + refuses("dropout_v2", "keep_prob"),
            "tensorflow.nn.dropout(keep_prob=) was removed | <=1.15",
        ),
        (refuses("ModelCheckpoint.__init__", "period"), "was removed | 2.15"),
        (refuses("Model.fit", "epoch"), "never there | `epochs`"),
        ("ValueError: Unrecognized keyword arguments passed to Dense: {'unit': 3}", "`units`"),
        (
            FRAME.format("Conv2D(2, 3, groups=2)")
            + "TypeError: ('Keyword argument not understood:', 'groups')",
            "Conv2D(groups=) is too new | >=2.3",
        ),
        (
            FRAME.format("SGD(momentun=1)")
            + "ValueError: Argument(s) not recognized: {'momentun': 1}",
            "SGD(momentun=) was never there | `momentum`",
        ),
        (f"{NO_WHEEL}tensorflow==2.10.7", "has no wheels | 2.10.1, 2.11.0"),
    ],
)
def test_an_exact_answer(text, expected):
    (found,) = look_up(text, WORKSPACE).findings
    assert found.label == "exact"
    for part in expected.split(" | "):
        assert part in f"{found.title} {found.range} {found.fix}"


@pytest.mark.parametrize(
    ("text", "title"),
    [
        (refuses("reduce_sum", "keep_dims"), "was removed"),
        ("TypeError: ('Keyword argument not understood:', 'groups')", "too new"),
        (lacks("tensorflow", "Variable"), "is in every recorded release"),
    ],
)
def test_a_guess_is_only_related(text, title):
    (found,) = look_up(text, WORKSPACE).findings
    assert (found.label, title in found.title) == ("related", True)


@pytest.mark.parametrize(
    "text",
    [
        lacks("os", "log"),
        lacks("tensorflow_hub", "Module"),
        lacks("keras.backend", "_BACKEND"),
        object_lacks("DataFrame", "append"),
        object_lacks("Model", "objects"),
        object_lacks("Dense", "kernel"),
        FRAME.format("torch.optim.Adam(p).get_updates()") + object_lacks("Adam", "get_updates"),
        refuses("fit", "early_stopping_rounds"),
        refuses("Adam.__init__", "betas"),
        "ModuleNotFoundError: No module named 'tensorflow'",
        "ModuleNotFoundError: No module named 'pandas.core'",
        "ImportError: cannot import name multi_gpu_model",
        f"{NO_WHEEL}torch==1.0",
        f"{NO_WHEEL}tensorflow=!2",
    ],
)
def test_no_answer_where_the_census_cannot_know(text):
    assert look_up(text, WORKSPACE).findings == []


def test_an_issue_that_matches_exactly_comes_first_and_is_not_repeated(run):
    status, text = run(f"{lacks('tensorflow', 'Session')}\n{LOG}", "--format", "json")
    first, second, *others = json.loads(text)["matches"]
    assert (status, first["slug"], second["slug"]) == (
        0,
        "session-api-removed",
        "api-tensorflow-log",
    )
    assert all(each["match"] == "related" for each in others)
    assert list(second) == list(first)


def test_the_census_comes_before_related_issues(run):
    status, text = run(f"Segmentation fault (core dumped)\n{LOG}\x1b]0;title\x07")
    assert status == 0
    assert text.startswith("Exact     api-tensorflow-log")
    assert "\nRelated" in text
    assert "\x1b" not in text


@pytest.mark.parametrize(
    "text",
    [
        f"{NO_WHEEL}tensorflow==2.10",
        "Could not find a version that satisfies the requirement TensorFlow[and-cuda]<2.11,>=2.10",
    ],
)
def test_pip_is_answered_with_pythons_and_platforms(run, text):
    status, answer = run(text)
    assert status == 0
    assert "Windows x86-64: Python 3.7, 3.8, 3.9, 3.10\n" in answer
    assert "macOS Arm" not in answer


def test_a_catalogue_without_a_census_gives_no_such_answer(small_catalogue):
    assert look_up(LOG, Workspace(small_catalogue)).findings == []
