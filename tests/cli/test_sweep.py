import json

import pytest

from tfrepro.cli import main
from tfrepro.matrix.measure import Measurer
from tfrepro.running.runner import Runner
from tfrepro.workspace import Workspace

PAIR = ["sweep", "--from", "2.15", "--to", "2.22"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["sweep", "--from", "2.15"], "both --from and --to"),
        ([*PAIR, "--only", "Dense", "Dence"], "--only Dence"),
        ([*PAIR, "--drafts", __file__], "no folder"),
        (["sweep", "--from", "1.12", "--to", "2.15", "--only", "Dense"], "1.15 or later"),
    ],
)
def test_bad_input_is_refused_before_anything_runs(arguments, message, capsys):
    assert main(arguments) == 2
    assert message in capsys.readouterr().err


def test_a_catalogue_without_a_census_cannot_be_swept(world):
    assert "has no census" in world.run("sweep", status=2)


@pytest.mark.tensorflow
def test_a_real_change_becomes_a_draft_that_reproduces_it(tmp_path, capsys):
    only = ["--only", "hard_sigmoid", "activations.relu"]
    assert main([*PAIR, *only, "--known", "--drafts", str(tmp_path), "--format", "json"]) == 1
    (finding,) = json.loads(capsys.readouterr().out)["findings"]
    assert finding["case"] == "keras.activations.hard_sigmoid(batch:1)" and finding["confirmed"]

    drafts = Workspace(tmp_path)
    (issue,) = drafts.issues
    with Runner() as runner:
        ends = (drafts.stacks_by_id[finding[end]] for end in ("from", "to"))
        old, new = (Measurer(drafts, runner).measure(issue, stack) for stack in ends)
    assert (old.verdict, new.symptom) == ("unaffected", "differs")

    assert main([*PAIR, *only]) == 0
    assert "by 1 issue and 0 other reasons. New: 0 groups." in capsys.readouterr().out


@pytest.mark.tensorflow
def test_a_stack_agrees_with_itself_even_where_it_draws_random_numbers(capsys):
    only = ["--only", "layers.Dropout", "HeNormal", "Model.train_on_batch"]
    assert main(["sweep", "--from", "2.15", "--to", "2.15", "--known", *only]) == 0
    assert "New: 0 groups" in capsys.readouterr().out
