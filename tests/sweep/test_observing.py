"""On real TensorFlow."""

import uuid

import pytest

from tfrepro.errors import CouldNotTest
from tfrepro.running.runner import Runner
from tfrepro.sweep import observing
from tfrepro.sweep.case import Call, Case, Recipe
from tfrepro.sweep.observing import observe, remembered

pytestmark = pytest.mark.tensorflow


def case(expression):
    call = Call("named", ["'output'", f"({expression}, {uuid.uuid4().hex!r})[0]"])
    return Case(Recipe("tf.toy", lambda settings: call))


def test_a_crash_costs_one_case_and_a_kill_costs_none(made, monkeypatch, tmp_path):
    monkeypatch.setattr(observing, "cache", lambda name: tmp_path)
    first, crash, error, last = map(
        case, ("tf.add(1, 2)", "__import__('os').abort()", "1 / 0", "4")
    )
    killed = case("__import__('os').kill(__import__('os').getpid(), 9)")
    lines = []
    with Runner() as runner:
        with pytest.raises(CouldNotTest, match="SIGKILL"):
            observe(runner, made.middle, [first, killed])
        assert remembered(made.middle, first) and not remembered(made.middle, killed)
        seen = observe(runner, made.middle, [first, crash, error, last], lines.append)
    assert [line.partition(": ")[2] for line in lines] == ["1 of 4 cases", "2 of 4 cases"]
    assert [seen[each].seen["output 0"].array for each in (first, last)] == [3, 4]
    assert "SIGABRT" in seen[crash].error and "ZeroDivisionError" in seen[error].error
