import json

import numpy as np
import pytest

from tfrepro.compare.gaps import measure, without_noise
from tfrepro.compare.recording import Recording


@pytest.fixture
def recording(tmp_path_factory):
    def recording(**arrays):
        folder = tmp_path_factory.mktemp("run")
        finished = {"number": 0, "step": 1, "place": None, "model": None, "model_place": None}
        events = [{"event": "round", **finished}]
        for name, array in arrays.items():
            kind, _, slot = name.partition("_")
            np.save(file := folder / f"{name}.npy", np.float32(array))
            key = [kind, 0, "0", "", slot]
            events.append({"event": "value", "key": key, "file": str(file), "replaced": True})
        lines = "".join(f"{json.dumps(event)}\n" for event in events)
        (folder / "events.jsonl").write_text(lines + '{"event": "cut short')
        return Recording(folder)

    return recording


def kinds(gaps):
    return [key.kind for key in gaps.wide]


def test_an_update_is_judged_by_its_own_size_and_not_the_weights(recording):
    old = recording(before=[1], after=[1.001])
    assert kinds(measure(old, recording(before=[1], after=[1.00101]))) == ["after"]
    assert kinds(measure(old, recording(before=[1], after=[1.0010001]))) == []
    assert kinds(measure(old, recording(before=[1]))) == ["after"]


def test_a_gradient_that_is_only_rounding_does_not_differ(recording):
    old = recording(gradient_kernel=[1], gradient_bias=[1e-8])
    assert kinds(measure(old, recording(gradient_kernel=[1], gradient_bias=[-1e-8]))) == []
    assert kinds(measure(old, recording(gradient_kernel=[1], gradient_bias=[1e-2]))) == ["gradient"]


@pytest.mark.parametrize(
    ("new", "again", "wide", "unrepeatable"),
    [(1.002, 1.000001, 1, 0), (1.002, 1.001, 0, 0), (2, 1.05, 0, 1), (np.nan, 1.001, 1, 0)],
)
def test_the_old_stacks_own_noise_sets_the_tolerance(recording, new, again, wide, unrepeatable):
    old = recording(output=[1])
    gaps = without_noise(measure(old, recording(output=[new])), old, recording(output=[again]))
    assert (len(gaps.wide), len(gaps.unrepeatable)) == (wide, unrepeatable)
