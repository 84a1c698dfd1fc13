from tfrepro.models import stored
from tfrepro.models.layers import Layer, Tree, Weight


def checkpoint(**arrays):
    named = {f"{k.replace('__', '/')}/.ATTRIBUTES/VARIABLE_VALUE": v for k, v in arrays.items()}
    return {"_CHECKPOINTABLE_OBJECT_GRAPH": "", **named}


def test_a_second_array_of_equal_values_must_be_used_too():
    arrays = checkpoint(a__bias="zeros", b__bias="zeros")
    assert list(stored.unused(arrays, True, "", ["zeros"])) == ["b/bias"]


def test_an_optimizer_of_any_name_is_no_model():
    arrays = checkpoint(net__a__bias="x", adam__iter="1", adam__beta_1="2", step="3")
    assert stored.checkpoint_keys(arrays) == ["net"]
    assert not list(stored.unused(arrays, True, "net", ["x"]))


def test_layers_that_got_each_others_weights_are_named():
    layers = [Layer("model", "Model"), Layer("b", "Dense", 0), Layer("a", "Dense", 0)]
    tree = Tree(layers, [Weight(1, "bias", (2,)), Weight(2, "bias", (2,))])
    arrays = {"a/a/bias:0": "x", "b/b/bias:0": "y"}
    assert not list(stored.misplaced(arrays, tree, ["y", "x"]))
    assert next(stored.misplaced(arrays, tree, ["x", "y"])) == "b/bias (2,) got the values of a"
