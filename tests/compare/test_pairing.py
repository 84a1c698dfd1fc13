from hypothesis import given
from hypothesis import strategies as st

from tfrepro.guest.compare.pairing import own_name, pair_layers, pair_weights

LAYERS = st.lists(
    st.tuples(st.sampled_from(["Dense", "Add"]), st.sampled_from(["", "a"]), st.integers(0, 2)),
    max_size=12,
)


@given(LAYERS, st.integers(0, 12))
def test_the_layers_made_so_far_pair_with_their_twins(layers, count):
    assert pair_layers(layers, layers[:count]) == {at: at for at in range(len(layers[:count]))}


@given(LAYERS, LAYERS)
def test_no_layer_is_paired_twice(theirs, ours):
    pairs = pair_layers(theirs, ours)
    assert len(set(pairs.values())) == len(pairs)


def test_migrated_source_may_add_replace_and_reorder_layers():
    first, last = ("Dense", "", 8), ("Dense", "head", 1)
    assert pair_layers([first, last], [first, ("Lambda", "", 0), last]) == {0: 0, 2: 1}
    assert pair_layers([first, last], [last, first]) == {0: 1, 1: 0}
    assert pair_layers([first, ("CuDNNGRU", "", 4), last], [first, ("GRU", "", 4), last])[1] == 1


def test_only_the_users_names_count():
    assert own_name("max_pooling2d_3", "MaxPooling2D") == own_name("re_lu", "ReLU") == ""
    assert own_name("encoder_1", "Dense") == "encoder_1"


def test_weights_go_by_name_and_then_by_shape():
    theirs = [("gamma", [3]), ("beta", [3]), ("Variable", [2])]
    ours = [("scale", [2]), ("beta", [3]), ("gamma", [3])]
    assert pair_weights(theirs, ours) == {0: 2, 1: 1, 2: 0}
