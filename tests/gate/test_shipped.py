"""The gate with the real catalogue and record."""

import json
import shutil
from pathlib import Path

import pytest
from gate_world import FAULTS, places, slugs
from hypothesis import given, settings
from hypothesis import strategies as st

from tfrepro.cli import main
from tfrepro.rules.scan import Search, scan
from tfrepro.workspace import Workspace

TF_KERAS = "tf2.18.1-tfkeras2.18.0-py3.11"


@pytest.fixture
def real(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(shutil.copytree(FAULTS, tmp_path / "faults"))

    def real(before, after, *arguments, code=None):
        if code:
            Path("a.py").write_text(code)
        paths = ["a.py"] if code else []
        main(["gate", "--from", before, "--to", after, "--format", "json", *paths, *arguments])
        return json.loads(capsys.readouterr().out)

    return real


def test_a_deep_model_is_followed_to_its_end(real):
    assert slugs(real("2.15", "2.22", "deep-model")) == ["kerastensor-in-tf-function"]


@pytest.mark.parametrize(
    ("code", "found"),
    [
        ("def f(x): return tf.abs(x)\nf(keras.Input((1,)))", ["kerastensor-in-tf-function"]),
        ("def f(a, x): return tf.abs(x)\nf(keras.Input((1,)), 1)", []),
        ("def f(x): return f(tf.abs(x))\nf(x=keras.Input((1,)))", ["kerastensor-in-tf-function"]),
        (
            "class A:\n def __init__(self, n): self.n = n\n def f(self): self.n.save('a')\n"
            "A(keras.Sequential())",
            ["save-needs-extension"],
        ),
        ("tf.metrics.Mean().reset_states()", ["api-tensorflow-keras-metrics-mean-reset-states"]),
        ("tf.optimizers.Adam().lr", ["optimizer-lr-attribute-removed"]),
        ("keras.Input((1,)).shape.as_list()", ["build-shape-is-tuple"]),
        ("model.fit_generator(g, workers=2)", ["fit-generator-removed", "fit-workers-removed"]),
        ("keras.layers.Dense(1, activity_regularizer='l2')", ["activity-regularizer-batch-sum"]),
        ("keras.layers.Normalization()\nkeras.layers.Embedding(1, 1).set_weights(w)", []),
        ("keras.layers.RandomCrop(1, 1)(x, training=True)", []),
        ("h = model.fit(x).history\ndict(zip(h.keys(), h.values()))", []),
    ],
)
def test_ordinary_code_gets_its_findings_and_no_others(real, code, found):
    code = f"import tensorflow as tf\nfrom tensorflow import keras\n{code}"
    assert slugs(real("2.15", "2.21", code=code)) == found


def test_a_limit_of_the_analysis_makes_the_file_unknown(real):
    steps = "".join(f"if c{n}: data = data.step{n}()\n" for n in range(12))
    found = real("2.15", "2.22", code=f"import tensorflow as tf\ndata = tf.f()\n{steps}data.take()")
    assert found["verdict"] == "unknown" and "possible origins" in found["unread"][0]["reason"]


def test_a_module_that_is_imported_and_cannot_be_read_is_named(real):
    Path("old.py").write_text("print 'x'\n")
    found = real("2.10", "2.15", code="from old import Adam\nAdam(lr=1)\n")
    assert [each["path"] for each in found["unread"]] == ["old.py"]


def test_a_definition_in_another_module_is_followed(real):
    found = [path for _, path, _ in places(real("2.10", "2.15", "other-module"))]
    assert found == ["other-module/by_dict.py", "other-module/by_subclass.py"]


@pytest.mark.parametrize("case", ["ver", "ver2", "ver3", "ver4"])
def test_the_word_version_excuses_nothing(real, case):
    assert real("1.15", "2.15", f"version-word/{case}")["verdict"] == "fail"


def test_code_that_only_the_target_runs_is_new_there(real):
    code = "import tensorflow as tf\nif tf.__version__ >= '2.14':\n tf.keras.optimizers.SGD(lr=1)"
    assert slugs(real("2.12", "2.15", code=code)) == ["lr-silently-ignored"]


@pytest.mark.parametrize(
    ("path", "target"),
    [
        ("legacy-flag/lk", "2.22"),
        ("legacy-flag/lk", "legacy-flag/lk/new.txt"),
        ("constraints", "constraints/requirements.txt"),
    ],
)
def test_tf_keras_that_the_code_does_not_get_excuses_nothing(real, path, target):
    assert slugs(real("2.15", target, path)) == ["fit-generator-removed"]


def test_a_source_that_nothing_stands_in_for_is_no_pass(real):
    found = real("tensorflow==2.22.1,keras==3.99.0", "2.22", code="x = 1")
    assert (found["verdict"], found["gaps"]) == ("unknown", ["No stand-in has Keras 3.99.0."])


@pytest.mark.parametrize(
    ("before", "after", "slug", "first_bad"),
    [
        ("2.15", "2.22", "fit-generator-removed", "Keras 3.0"),
        ("2.15", "2.22", "lr-silently-ignored", "Keras 3.0"),
        ("2.10", "2.22", "lr-silently-ignored", "TensorFlow 2.11"),
        ("2.15", "2.22", "estimator-removed", "TensorFlow 2.16"),
        ("2.15", "2.22", "tf221-tensorboard-missing", "TensorFlow 2.21"),
        ("2.15", "2.17", "dict-loss-alphabetical", "Keras 3.5"),
        ("2.15", "2.16", "tflite-convert-abort", "TensorFlow 2.16"),
    ],
)
def test_first_bad_names_the_package_to_blame(real, before, after, slug, first_bad):
    found = {each["slug"]: each["first_bad"] for each in real(before, after)["findings"]}
    assert found[slug] == first_bad


def test_a_fix_that_changes_training_says_so(real):
    found = real("2.11", "2.22", code="import keras\nkeras.optimizers.Adam(lr=0.05)\n")
    assert "0 silent" not in found["summary"] and "fix changes results" in found["summary"]
    assert "The fix changes training" in found["findings"][0]["note"]


def test_an_unpinned_package_clears_its_finding(real):
    Path("new.txt").write_text("tensorflow==2.21.0\ntensorboard\n")
    code = "import tensorflow as tf\ntf.summary.scalar('loss', 1)\n"
    assert real("2.20", "2.21", code=code)["findings"][0]["fix_command"].startswith("pip install")
    assert real("2.20", "new.txt", code=code)["verdict"] == "pass"


def test_beside_tf_keras_only_the_keras_package_is_keras_3(real):
    assert "backend-functions-removed" not in slugs(real("2.15", TF_KERAS))
    assert "keras-engine-removed" in slugs(real("2.10", TF_KERAS), "conditional")
    code = "from keras import backend as K\nK.sum(x)\n"
    assert slugs(real("2.15", TF_KERAS, code=code)) == ["backend-functions-removed"]


TRIGGERS = {issue.slug: issue.triggers for issue in Workspace().issues}
HEAD = "import tensorflow as tf\nfrom tensorflow.keras import layers\n"
PIECES = [
    ("class Warm(tf.keras.optimizers.Adam): pass", "{}Warm(lr=0.05)"),
    ("OPTIONS = {'lr': 0.05}", "tf.keras.optimizers.Adam(**{}OPTIONS)"),
    ("def build(): return tf.keras.Sequential()", "{}build().fit_generator(batches)"),
    ("Make = tf.keras.optimizers.SGD", "{}Make(decay=0.1)"),
    ("PATH = 'out/' + 'final'", "tf.keras.Sequential().save({}PATH)"),
    ("def start(): return layers.Dense(2)(layers.Input((3,)))", "tf.reshape({}start(), [-1])"),
    ("class Net(tf.keras.Model): pass", "{}Net().fit(data, workers=2)"),
]
"""A definition, and a line that meets an issue through it."""


@settings(max_examples=40)
@given(
    st.lists(
        st.tuples(st.sampled_from(PIECES), st.sampled_from(["here", "from", "module", "star"])),
        min_size=1,
        unique_by=lambda pair: pair[0],
    ),
    st.sampled_from(["", "  # lr", "  # keras fit_generator workers", "  # tensorflow version"]),
    st.sampled_from([0, 0, 0, 120]),
)
def test_findings_do_not_change_with_size_comments_or_where_a_definition_is(
    tmp_path_factory, pieces, comment, other_files
):
    def findings(pieces, comment, other_files):
        folder = tmp_path_factory.mktemp("project")
        own, moved, body = [], [], []
        for (definition, use), place in pieces:
            (own if place == "here" else moved).append(definition)
            name = definition.removeprefix("class ").removeprefix("def ").split("(")[0].split()[0]
            own += {"from": [f"from parts import {name}"], "star": ["from parts import *"]}.get(
                place, []
            )
            body.append(use.format("parts." * (place == "module")))
        lines = ["import parts", *own, *(line + comment for line in body)]
        needs_head = "tf." in "".join(lines)
        (folder / "main.py").write_text(HEAD * needs_head + "\n".join(lines))
        (folder / "parts.py").write_text(HEAD + "\n".join(moved))
        for number in range(other_files):
            (folder / f"a{number}.py").write_text("x = 1\n")
        result = scan(sorted(folder.iterdir()), Search(TRIGGERS))
        assert not result.unread
        start = 2 * needs_head + len(lines) - len(body)
        hits = (hit for hit in result.hits if hit.file.name == "main.py" and hit.place.line > start)
        return {(hit.slug, hit.place.line - start, hit.routes) for hit in hits}

    plain = findings([(piece, "here") for piece, _ in pieces], "", 0)
    assert {line for _, line, _ in plain} == set(range(1, len(pieces) + 1))
    assert findings(pieces, comment, other_files) == plain


@pytest.mark.parametrize(
    ("before", "replacement"),
    [("1.15", "tensorflow.compat.v1.losses.mean_squared_error"), ("2.15", "tensorflow.losses.MSE")],
)
def test_a_replacement_is_the_function_that_the_name_meant_on_the_source(real, before, replacement):
    code = "import tensorflow as tf\ntf.losses.mean_squared_error(a, b)\n"
    (finding,) = real(before, "2.22", code=code)["findings"]
    assert finding["api"]["replacement"] == replacement
    assert finding["edit"]["lines"] == [f"{replacement.replace('tensorflow', 'tf')}(a, b)"]


def test_a_clue_counts_where_the_issues_triggers_find_nothing(real):
    code = "import keras\nkeras.models.load_model('old.h5')\n"
    assert "h5-mse-not-found" in slugs(real("2.15", "2.21", code=code), "unseen")
