import pytest

from tfrepro.locking.requests import lock_request
from tfrepro.workspace import Workspace


@pytest.mark.tensorflow
def test_locking_again_gives_the_same_packages():
    stack = Workspace().stacks_by_id["tf2.15.1-py3.11"]
    lock = lock_request(stack.request, [])
    assert (lock.as_of, lock.keras) == ("2024-03-22", "2.15.0")
    assert lock.tensorflow == stack.lock.tensorflow
    assert lock.pins["numpy"].version == stack.lock.pins["numpy"].version


def test_a_release_that_does_not_exist_is_bad_input(world):
    assert "has no tensorflow 2.2.7; it has 2.2.0" in world.run("matrix", "--on", "2.2.7", status=2)
    assert "the next release that it has is 2.1.0" in world.run("matrix", "--on", "2.0.1", status=2)
