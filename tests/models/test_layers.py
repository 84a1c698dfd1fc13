from hypothesis import given, settings
from hypothesis import strategies as st

from tfrepro.models.layers import Layer, Tree, Weight, pair_layers, place


def tree(*layers, kind="Dense", field="name"):
    """One model's layers, each a name or attribute with the shape of its kernel."""
    made = [Layer(**{"name": "x", field: name}, kind=kind, parent=0) for name, _ in layers]
    weights = [Weight(at, "kernel", shape) for at, (_, shape) in enumerate(layers, 1)]
    return Tree([Layer("model", "Functional"), *made], weights)


def names(old, new):
    return {old.path(a): new.path(b) for a, b in pair_layers(old, new).items() if a}


@settings(derandomize=True, max_examples=30)
@given(st.permutations(range(12)), st.permutations(range(12)), st.integers(0, 20))
def test_automatic_names_pair_in_the_order_of_making(ones, twos, start):
    def name(number):
        return f"dense_{number}" if number else "dense"

    old = tree(*((name(at + start), (2,)) for at in ones))
    new = tree(*((name(at), (2,)) for at in twos))
    assert names(old, new) == {name(at + start): name(at) for at in range(12)}


def test_the_users_names_and_attributes_outrank_position():
    for field in ("name", "attribute"):
        old = tree(("a", (2,)), ("b", (2,)), field=field)
        new = tree(("b", (2,)), ("a", (2,)), field=field)
        assert names(old, new) == {"a": "a", "b": "b"}


def test_a_layer_made_of_an_operator_shifts_nothing():
    new = tree(("dense", (2,)), ("dense_1", (2,)))
    add = Layer("tf.__operators__.add", "TFOpLambda", 0)
    old = Tree([*new.layers[:2], add, new.layers[2]], [new.weights[0], Weight(3, "kernel", (2,))])
    assert pair_layers(old, new) == {0: 0, 1: 1, 3: 2}
    assert not place(old, new).faults


def test_renamed_layers_and_classes_pair_by_order():
    old = tree(("res2a", (2,)), ("res2b", (3,)), kind="CuDNNLSTM")
    new = tree(("block1", (2,)), ("block2", (3,)), kind="LSTM")
    assert place(old, new).pairs == {0: 0, 1: 1}


def test_every_weight_that_is_left_is_named():
    old = tree(("a", (2,)), ("b", (3,)), ("gone", (4,)))
    new = tree(("a", (2,)), ("b", (9,)), ("extra", (5,)), kind="Conv2D")
    placement = place(old, new)
    assert placement.pairs == {0: 0}
    assert placement.faults == [
        "b/kernel (3,) does not fit b/kernel (9,)",
        "gone/kernel (4,) has no place",
        "extra/kernel (5,) gets no value",
    ]


def test_renamed_branches_of_one_shape_pair_by_what_feeds_them():
    def block(*layers):
        made = [Layer(name, "Conv2D", 0, sources=sources) for name, sources in layers]
        weights = [Weight(at, "kernel", (2,)) for at in (1, 2, 3, 4)]
        return Tree([Layer("model", "Model"), *made], weights)

    old = block(("stem", ()), ("2a", (1,)), ("2b", (2,)), ("merged", (1, 2)))
    new = block(("first", ()), ("one", (1,)), ("both", (1, 2)), ("two", (2,)))
    assert names(old, new) == {"stem": "first", "2a": "one", "2b": "two", "merged": "both"}
