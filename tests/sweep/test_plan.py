import ast

import pytest

from tfrepro.census.facts import Fact
from tfrepro.census.store import Census, Column, write_census
from tfrepro.sweep.plan import Plan, neighbouring_releases
from tfrepro.sweep.scripts import batch_script, case_key, probes_for


@pytest.fixture
def plan(made):
    return lambda *only, seed=0: Plan(made.workspace.census, made.workspace.stacks, seed, only)


def test_every_case_is_an_expression_that_the_oldest_stack_can_read(plan):
    cases = plan().cases
    assert len(cases) > 5000
    for case in cases[::7]:
        ast.parse(case.source, mode="eval", feature_version=(3, 7))
    ast.parse(batch_script(), feature_version=(3, 7))


def test_the_seed_alone_decides_the_cases(plan):
    def sources(*only, seed):
        return [c.source for c in plan(*only, seed=seed).cases if c.subject.endswith(".Conv1D")]

    assert sources("Conv1D", seed=0) == sources("Add", "Conv1D", seed=0)
    assert sources("Conv1D", seed=0) != sources("Conv1D", seed=1)


def test_a_stack_gets_no_case_of_a_name_or_keyword_that_it_lacks(plan, made):
    both = plan("Lion", "RandomHue", "Resizing")
    assert {case.subject for case in both.on(made.old)} == {"keras.layers.Resizing"}
    assert "antialias=True" not in {label for case in both.on(made.old) for label in case.labels}
    assert "antialias=True" in {label for case in both.on(made.new) for label in case.labels}


def test_a_layer_that_is_new_in_the_census_is_covered(made, tmp_path):
    names = ("tensorflow", "tensorflow.keras", "tensorflow.keras.layers")
    facts = {name: Fact("ai") for name in names}
    facts["tensorflow.keras.layers.Novel2D"] = Fact("a", "filters|sharp=false|gain=0.5|name=")
    write_census(tmp_path, [(Column(made.new.id, made.new.lock.fingerprint, None), facts)])
    cases = Plan(Census(tmp_path), made.workspace.stacks, only=["Novel2D"]).cases
    assert "keras.layers.Novel2D(filters=2)" in cases[0].source
    assert {"sharp=True", "gain=0.3"} <= {label for case in cases for label in case.labels}


def test_a_case_s_key_covers_only_the_probes_that_it_calls():
    assert "def optimize" not in probes_for(["call(masked(1))"])
    assert "def masked" in probes_for(["train(network())"])
    assert case_key("call(1)") != case_key("call(2)")


def test_keras_3_and_tf_keras_each_follow_the_last_bundled_keras(made):
    pairs = neighbouring_releases(made.workspace.lines)
    after = {new.versions.keras for old, new in pairs if old is made.middle}
    assert after == {"3.4.1", "3.0.5", "2.16.0"}
    assert min(old.release_of("tensorflow") for old, _ in pairs) == (1, 15)
