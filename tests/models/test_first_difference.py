import numpy as np

from tfrepro.models.first_difference import Call, Recording, first_difference
from tfrepro.models.layers import Layer, Tree
from tfrepro.models.predictions import USUAL

TREE = Tree([Layer("net", "Net"), Layer("a", "Dense", 0), Layer("b", "Dense", 0)])
CALLS = [Call(1, [0], [1]), Call(2, [2], [3]), Call(0, [0], [4])]


def differing_from(start):
    """Array 2 is what the model's own code makes of a's output, and array 4 of b's."""
    old = Recording(TREE, CALLS, lambda _: np.ones(2))
    new = Recording(TREE, CALLS, lambda at: np.ones(2) + (at >= start))
    return first_difference(old, new, USUAL)


def test_what_follows_from_a_layer_is_not_blamed():
    assert (differing_from(1).layer, differing_from(1).input_differs) == ("a", False)
    assert (differing_from(3).layer, differing_from(3).input_differs) == ("b", False)
    assert differing_from(5) is None


def test_code_between_and_after_layers_is_told_from_a_layer():
    assert (differing_from(2).layer, differing_from(2).input_differs) == ("b", True)
    assert differing_from(4).layer == "net"
    assert "its own code" in str(differing_from(4))
