import ast
from pathlib import Path

import pytest

from tfrepro.analysis.conditions import Nothing
from tfrepro.analysis.project import Project
from tfrepro.analysis.scopes import Module
from tfrepro.analysis.traces import Call, graft
from tfrepro.analysis.uses import Uses
from tfrepro.analysis.values import Evaluator

MEAN = "keras.metrics.Mean()"
SAVE = (("filepath", "'{}/_.h5", True), ("overwrite", "True", False), ("save_format", "'tf", True))


def traced(source, *calls):
    """The uses that the calls become."""
    tree = ast.parse(source)
    nodes = graft(tree, calls)
    uses = Uses(Module(Path("a.py"), tree), Evaluator(Project(), Nothing()))
    found = uses.names() if calls[0].is_property else uses.calls()
    return [use for use in found if use.node in nodes]


@pytest.mark.parametrize(
    ("imports", "package", "root"),
    [
        ("pass", "keras", "tensorflow.keras"),
        ("import keras", "keras", "keras"),
        ("from tensorflow import keras", "keras", "tensorflow.keras"),
        ("import tf_keras as keras", "tf_keras", "tf_keras"),
        ("import tensorflow as tf; tf.keras", "tf_keras", "tensorflow.keras"),
        ("import tensorflow as tf", "tf_keras", "tf_keras"),
        ("import keras", "tensorflow.keras", "tensorflow.keras"),
    ],
)
def test_keras_is_the_one_that_the_file_imports(imports, package, root):
    (use,) = traced(f"{imports}\nm.reset()", Call(2, f"{package}.metrics.Mean()", "reset"))
    assert (use.names, use.line) == ([f"{root}.metrics.Mean().reset"], 2)


def test_a_name_that_the_source_spells_is_kept():
    source = "import tensorflow as tf\ntf.compat.v1.log(x)"
    (use,) = traced(source, Call(2, "tensorflow.math", "log"))
    assert use.names == ["tensorflow.compat.v1.log"]


@pytest.mark.parametrize(
    ("source", "keys", "complete"),
    [
        ("m.save(a, save_format=b)", [0, "save_format"], True),
        ("m.save(a, b, c)", [0, 1, 2], True),
        ("m.save(filepath=a, overwrite=b, save_format=c)", [name for name, *_ in SAVE], True),
        ("m.save(a, **b)", [0, "save_format"], False),
        ("m.save(a, *b)", [0], False),
        ("m.save(*a, **b)", [], False),
        ("getattr(m, word)(a, save_format=b)", [0, "save_format"], True),
        ("list(map(save, a, b, c))", [], False),
        ("m.save(a, b, c), n.save(filepath=a)", [], False),
    ],
)
def test_no_keyword_or_position_is_invented(source, keys, complete):
    (use,) = traced(source, Call(1, "keras.Model()", "save", named=SAVE))
    assert (list(use.arguments.by_key), use.arguments.complete) == (keys, complete)


def test_values_are_texts_and_names_but_never_variables():
    keywords = (("filepath", "'{}/_.h5"), ("metrics", f"list[{MEAN}]"))
    (use,) = traced("m.f(**a)", Call(1, "keras.Model()", "f", keywords=keywords))
    path, metrics = use.arguments.by_key.values()
    assert (path.texts, metrics.names) == (["{}/_.h5"], [f"list[tensorflow.{MEAN}]"])
    assert (use.receiver, metrics.variable, use.arguments.complete) == ("", "", True)


def test_a_short_try_still_copes_with_everything():
    source = "try:\n  a = 1\n  m.reset()\nexcept Exception:\n  pass"
    (use,) = traced(source, Call(3, MEAN, "reset"))
    assert use.guard.catches == {"Exception"}


@pytest.mark.parametrize(
    "source", ["if old: pass\nelse: m.reset()", "pass\nm.new() if old else m.reset()"]
)
def test_a_condition_guards_the_call(source):
    (use,) = traced(source, Call(2, MEAN, "reset"))
    assert [(test.node.id, test.result) for test in use.guard.tests] == [("old", False)]


@pytest.mark.parametrize(
    ("source", "count"),
    [
        ("print(m.shape)", 1),
        ("getattr(m, 'shape', None)", 0),
        ("if hasattr(m, 'shape'): m.shape", 0),
        ("m.shape\nhasattr(m, 'shape')", 1),
        ("m.shape = 1", 0),
    ],
)
def test_a_property_counts_where_the_source_relies_on_it(source, count):
    assert len(traced(source, Call(1, MEAN, "shape", is_property=True))) == count


@pytest.mark.parametrize(("source", "used"), [("m.f()", False), ("print(m.f())", True)])
def test_the_result_is_used_as_the_real_one_is(source, used):
    (use,) = traced(source, Call(1, MEAN, "f"))
    assert use.result_used is used


def test_a_line_without_a_call_changes_nothing():
    assert not traced("a = 1", Call(1, MEAN, "f"), Call(99, MEAN, "f"))
