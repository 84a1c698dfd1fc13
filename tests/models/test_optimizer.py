import pytest
from msgspec.structs import replace

from tfrepro.models.optimizer import Optimizer, why_not_arrived, why_not_read

OLD = Optimizer("", "Adam", {"learning_rate": 0.1, "decay": 0.0}, 3, {"m 0": "a", "m 1": "b"})
NEW = Optimizer("", "Adam", {"learning_rate": 0.10000000149}, 3, {"m 1": "a", "m 0": "b"})
SWAPPED = {0: 1, 1: 0}


def test_state_counts_as_read_only_if_it_is_in_the_file():
    assert not why_not_read(OLD, ["a", "b"])
    assert why_not_read(OLD, ["a"])
    assert why_not_read(replace(OLD, iterations=0), ["a", "b"])


def test_slots_follow_their_weights():
    assert not why_not_arrived(OLD, NEW, SWAPPED)
    assert why_not_arrived(OLD, NEW, {0: 0, 1: 1})
    assert why_not_arrived(OLD, replace(NEW, iterations=0), SWAPPED)


@pytest.mark.parametrize("key", ["decay", "learning_rate"])
def test_a_setting_that_is_lost_is_named(key):
    old = replace(OLD, settings={**OLD.settings, key: 0.5})
    assert why_not_arrived(old, NEW, SWAPPED) == f"--to does not keep its {key}"
