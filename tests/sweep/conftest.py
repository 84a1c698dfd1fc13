import numpy as np
import pytest

from tfrepro.sweep.case import Call, Case, Recipe
from tfrepro.sweep.differences import difference
from tfrepro.sweep.observing import Observation, Packed
from tfrepro.workspace import Workspace


class Made:
    """Made-up cases and observations, on the real stacks."""

    workspace = Workspace()
    old, middle, new = map(
        workspace.stacks_by_id.get, ("tf2.10.1-py3.9", "tf2.15.1-py3.11", "tf2.22.1-py3.13")
    )

    def case(self, subject="keras.layers.Dense", *varied, way="eager"):
        pairs = tuple(
            tuple(label.split("=")) if "=" in label else (label[: label.index(":") + 1], "x")
            for label in varied
        )
        return Case(Recipe(subject, lambda settings: Call("call", [])), pairs, way)

    def seen(self, arrays):
        arrays = {name: np.asarray(array) for name, array in arrays.items()}
        return Observation(
            {k: Packed(a.dtype.str, a.shape, a.tobytes()) for k, a in arrays.items()}
        )

    def differing(self, case, name="output 0", old=None, new=None):
        before, after = self.seen({name: 1.0}), self.seen({name: 2.0})
        return difference(case, old or self.middle, new or self.new, before, after)


@pytest.fixture
def made():
    return Made()
