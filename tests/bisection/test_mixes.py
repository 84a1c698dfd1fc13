from dataclasses import replace

import pytest
from packaging.version import Version

from tfrepro.bisection import releases
from tfrepro.bisection.mixes import Mixer
from tfrepro.errors import CouldNotTest
from tfrepro.locking.extras import Extras
from tfrepro.stacks.lock import Lock, Pin
from tfrepro.stacks.stack import Request, Stack
from tfrepro.workspace import Workspace

MATRIX = Workspace().stacks_by_id


def stack(python, *pins):
    lock = Lock(f"{python}.0", {pin.name: pin for pin in map(Pin.parse, pins)})
    return Stack(Request(tensorflow=lock.tensorflow.version, python=python), lock)


GOOD = stack("3.9", "tensorflow==2.15.1", "keras==2.15.0", "six==1", "tensorflow-estimator==2.15")
BAD = stack("3.11", "tensorflow-cpu==2.16.1", "keras==3.0.5", "six==1", "namex==0.1")


@pytest.fixture
def wheels(monkeypatch):
    pythons = {}
    monkeypatch.setattr(releases.index, "pythons", lambda *release: pythons.get(release, []))
    return pythons


def test_packages_are_added_first_and_removed_last():
    changes = [["python"], ["namex", "keras"], ["tensorflow"], ["tensorflow-estimator"]]
    assert Mixer(GOOD, BAD).changes == changes


def test_moving_nothing_or_everything_gives_the_ends(wheels):
    mixer = Mixer(GOOD, BAD)
    assert mixer.mix([]).lock.fingerprint == GOOD.lock.fingerprint
    everything = [name for group in mixer.changes for name in group]
    assert mixer.mix(everything).lock.fingerprint == BAD.lock.fingerprint


def test_a_mix_that_would_need_compiling_is_not_built(wheels):
    wheels["tensorflow", "2.15.1"] = ["3.9"]
    with pytest.raises(CouldNotTest, match=r"tensorflow 2\.15\.1 has no wheel for Python 3\.11"):
        Mixer(GOOD, BAD).mix(["python"])


def test_the_legacy_switch_moves_with_tf_keras():
    legacy = MATRIX["tf2.22.1-tfkeras2.22.0-py3.13"]
    unswitched = replace(MATRIX["tf2.22.1-py3.13"], lock=legacy.lock)
    mixer = Mixer(legacy, unswitched)
    assert mixer.changes == [[], ["tf-keras"], [], []]
    assert "TF_USE_LEGACY_KERAS" in mixer.mix([]).variables
    assert "TF_USE_LEGACY_KERAS" not in mixer.mix(["tf-keras"]).variables


def test_releases_are_met_from_the_good_end():
    versions = list(map(Version, ["2.1.0", "2.1.1", "2.2.0rc1", "2.2.0", "2.10.0", "2.11.0"]))
    assert releases.strictly_between("2.1.0", "2.11.0", versions) == ["2.1.1", "2.2.0", "2.10.0"]
    assert releases.strictly_between("2.11.0", "2.1.1", versions) == ["2.10.0", "2.2.0"]


def way(good, bad):
    return releases.Way(MATRIX[good], MATRIX[bad], list(MATRIX.values()), Extras())


def test_python_changes_on_the_way_and_tf_keras_stays():
    between = way("tf1.12.0-py3.6", "tf2.22.1-tfkeras2.22.0-py3.13")
    assert between.stack("2.3.4").id == "tf2.3.4-py3.7"
    assert between.stack("2.20.0").id == "tf2.20.0-tfkeras2.20.1-py3.11"


def test_a_chosen_python_is_kept_while_there_are_wheels(wheels):
    wheels["tensorflow", "2.10.1"] = ["3.8", "3.9", "3.10"]
    wheels["tensorflow", "2.15.1"] = ["3.9", "3.10", "3.11"]
    between = way("tf2.10.1-py3.8", "tf2.22.1-py3.13")
    assert between.stack("2.10.1").id == "tf2.10.1-py3.8"
    assert between.stack("2.15.1").id == "tf2.15.1-py3.11"
