import tomllib

import msgspec
import pytest

from tfrepro.analysis import names
from tfrepro.catalogue.trigger import Trigger


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "exactly one of"),
        ('use = "a"\ncall = "b"', "exactly one of"),
        ('cal = "a"', "unknown field `cal`"),
        ('use = "a"\nargs = [{ at = 0 }]', "takes no `args`"),
        ('call = "<kears>.a"', "<kears> is none of"),
        ('call = "a.{b,c"', "stray '{'"),
        ('call = "a|b"', "stray '|'"),
        ('call = "a"\nargs = [{}]', "needs a `name` or an `at`"),
        ('call = "a"\nargs = [{ text = "(" }]', "not a regular expression"),
        ('call = "a"\nargs = [{ at = 0, absent = true, value = "b" }]', "takes one of"),
        ('call = "a"\ninside = { call = "b" }', "take a trigger with `defines`"),
        ('call = "a"\non_other = true', "goes with `after`"),
        ('call = "a"\nargs = [{ at = 0, shared = true }]', "goes with `value`"),
        ('call = "a"\nunless = [{ use = "<x>" }]', "unless[0]"),
    ],
)
def test_a_bad_trigger_is_refused(text, complaint):
    with pytest.raises(msgspec.ValidationError) as error:
        msgspec.convert(tomllib.loads(text), Trigger)
    assert complaint in str(error.value)


@pytest.mark.parametrize(
    ("pattern", "name", "matches"),
    [
        ("<keras>.optimizers.*", "tensorflow.keras.optimizers.Adam", True),
        ("<keras>.optimizers.*", "keras.optimizers.legacy.Adam", False),
        ("keras.**.Adam", "keras.optimizers.legacy.Adam", True),
        ("keras.{\n  a, b\n}", "keras.b", True),
        ("<model>.fit", "tf_keras.models.Sequential().fit", True),
        ("<model>.fit", "keras.layers.Dense().fit", False),
        ("list[<layer>]", "list[keras.layers.Dense()]", True),
    ],
)
def test_patterns(pattern, name, matches):
    assert names.matches(pattern, name) == matches


@pytest.mark.parametrize(
    ("pattern", "words"),
    [
        ("<model>.{fit,predict}_generator", {"fit_generator", "predict_generator"}),
        ("a.{b.{c,d},e()}", {"c", "d", "e"}),
        ("{<symbolic>,list[<symbolic>]}", {"Input"}),
        ("os.environ[KEY]", {"KEY"}),
        ("a.{b,c*}", None),
        ("a.*b", None),
    ],
)
def test_last_words(pattern, words):
    assert names.last_words(pattern) == words
