"""Real traced runs, on this interpreter, of a toy package that is laid out as Keras is."""

import sys
from dataclasses import replace
from pathlib import Path

import pytest

from tfrepro.analysis.traces import Call
from tfrepro.locking.extras import Extras
from tfrepro.running.outcome import Limits
from tfrepro.stacks.lock import Lock
from tfrepro.stacks.stack import Request, Stack
from tfrepro.trials.command import parse_command
from tfrepro.trials.project import Project
from tfrepro.trials.tracing import Tracer
from tfrepro.trials.trial import Job

HERE = Stack(Request(tensorflow="0", python="3"), Lock("3", {}), interpreter=Path(sys.executable))
PACKAGES = "lib/python3/site-packages"
MODEL = "keras.Model()"
KERAS = """
def filtered(fn):
    def handler(*args, **kwargs):
        return fn(*args, **kwargs)
    return handler

class Model:
    _keras_api_names = ("keras.models.Model", "keras.Model")
    def __init__(self, name=None, **kwargs):
        self.reset()
    @filtered
    def save(self, filepath, save_format=None): pass
    def fit(self, x=None, y=None, loss="mse"): pass
    def reset(self): pass
    def _private(self): pass
    @property
    def shape(self): pass

class Functional(Model): pass
"""
ADDON = "def same(m):\n    m.reset()\ndef changed(m):\n    m.fit(\n        y=1)\n"


@pytest.fixture
def run(tmp_path, monkeypatch):
    for folder, addon in (("old", ADDON), ("new", "\n" + ADDON.replace("y=1", "x=1"))):
        (packages := tmp_path / folder / PACKAGES).mkdir(parents=True)
        (packages / "keras.py").write_text(KERAS)
        (packages / "addon.py").write_text(addon)
    (tmp_path / "app").mkdir()
    monkeypatch.chdir(tmp_path / "app")

    def run(source, *argv, traced=True):
        Path("test_a.py").write_text(f"import keras; m = keras.Functional()\n{source}")
        command, tracer = parse_command(argv or ["test_a.py"]), Tracer()
        search = str(tmp_path / "old" / PACKAGES)
        variables = {"PYTHONPATH": search, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        job = Job(command, Project(command), Extras(), variables, Limits())
        trial = job.run(HERE, tmp_path / "log", tracer if traced else None)
        return trial, tracer.trace(replace(HERE, interpreter=tmp_path / "new/bin/python"))

    return run


def calls(trace):
    first, *rest = trace.files[Path("test_a.py").absolute()]
    assert (first.line, first.owner, first.word) == (1, "keras", "Model")
    return rest


def test_public_calls_from_outside_the_library_are_recorded_once(run):
    _, trace = run(
        "for _ in range(500): m.reset(); m._private()\n"
        "m.save('best' + '.weights.h5', **{'save_format': 'h5'})\n"
        "m.shape\n"
        "m.fit(m, y=[1.5])\n"
    )
    named = (("x", MODEL, True), ("y", "list[float]", True), ("loss", "'mse", False))
    assert calls(trace) == [
        Call(2, MODEL, "reset"),
        Call(3, MODEL, "save", False, ("'{}/_.weights.h5",), (("save_format", "'h5"),)),
        Call(4, MODEL, "shape", is_property=True),
        Call(5, MODEL, "fit", named=named),
    ]
    assert (trace.count, trace.dependencies) == (5, {})


def test_pytest_and_its_threads_are_traced(run):
    trial, trace = run(
        "import threading\n"
        "def test_1():\n"
        "    (t := threading.Thread(target=lambda: m.reset())).start(); t.join()\n",
        "pytest",
    )
    assert (trial.outcome.status, calls(trace)) == ("passed", [Call(4, MODEL, "reset")])


def test_no_data_is_stored(run):
    _, trace = run(
        "import pathlib\n"
        "m.fit('SECRET', {'SECRET': 31337}, loss='a SECRET')\n"
        "m.fit(31337.5, ['SECRET', b'SECRET'])\n"
        "m.save('/SECRET/SECRET.SECRET'); m.save(pathlib.Path('SECRET.h5'))\n"
        "keras.Model('SECRET/SECRET', token='SECRET', seed=31337)\n"
    )
    assert len(found := calls(trace)) == 5
    assert "SECRET" not in repr(found)
    assert "31337" not in repr(found)


def test_outcome_and_output_are_those_of_a_plain_run(run):
    source = (
        "import os, sys\n"
        "class Touchy(keras.Model):\n"
        "    def __getattribute__(self, name): print(name); return super().__getattribute__(name)\n"
        "    def __repr__(self): print('repr')\n"
        "    def __eq__(self, other): print('eq')\n"
        "t = Touchy(); t.fit(t, [t]); m.fit(x for x in 'ab')\n"
        "print(sorted(os.environ), len(sys.path))\n"
        "m.save()\n"
    )
    trial, trace = run(source)
    output = Path(trial.log).read_text().partition("Traceback")[0]
    plain, nothing = run(source, traced=False)
    assert (trial.outcome.type, trial.outcome.message) == ("TypeError", plain.outcome.message)
    assert output == Path(plain.log).read_text().partition("Traceback")[0]
    assert (len(calls(trace)), nothing.count) == (4, 0)


def test_a_packages_call_counts_if_the_target_has_the_same_code(run, tmp_path):
    _, trace = run("import addon; addon.same(m); addon.changed(m)\n")
    addon = tmp_path / "old" / PACKAGES / "addon.py"
    assert trace.dependencies == {addon: "site-packages/addon.py"}
    assert trace.files[addon] == [Call(2, MODEL, "reset")]


@pytest.mark.tensorflow
def test_a_call_in_a_tf_function_has_its_own_line(tmp_path, monkeypatch):
    from tfrepro.workspace import Workspace

    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.py").write_text(
        "import tensorflow as tf\n"
        "@tf.function\n"
        "def step(meters):\n"
        "    for meter in meters:\n"
        "        meter.reset_states()\n"
        "step([tf.keras.metrics.Mean()])\n"
    )
    command, tracer = parse_command(["a.py"]), Tracer()
    stack = Workspace().stacks_by_id["tf2.15.1-py3.11"]
    Job(command, Project(command), Extras(), {}, Limits()).run(stack, tmp_path / "log", tracer)
    found = tracer.trace(None).files[tmp_path / "a.py"]
    assert Call(5, "keras.metrics.Mean()", "reset_states") in found
