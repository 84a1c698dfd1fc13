import random
from functools import cache

import msgspec
import pytest

from tfrepro.census import spelling
from tfrepro.census.biography import biography
from tfrepro.errors import BadInput
from tfrepro.workspace import Workspace

pytestmark = pytest.mark.xdist_group("site")

ANSWERS = """arguments[0].map((name) => {
    if (exactly(name) === undefined) return null;
    const [span, instead, raises, parameters] = value(exactly(name));
    const [set, exists, missing] = value(span);
    const stacks = NAMES.stacks.filter((_, at) => isIn(set, at));
    return [exists, missing || null, instead || null, stacks, raises, parameters.map(value)];
})"""


def comparable(answer):
    """The order of stacks, parameters and defaults is not part of it."""
    if answer:
        *outline, stacks, raises, parameters = answer
        changes = {p[0]: (p[1], p[2], dict(p[3])) for p in parameters}
        return outline, set(stacks), dict(raises), changes


@cache
def shown_by_the_command():
    """For a seeded sample of names and of members, from old and new stacks."""
    workspace, rng, answers = Workspace(), random.Random(0), {}
    census, names = (
        workspace.census,
        ["tensorflow.no_such_name", "tensorflow.compat.v1.layers.dense"],
    )
    names += [f"tensorflow.keras.{each}" for each in ("Model.fit", "metrics.Mean.reset_states")]
    for stack_id in ("tf1.15.5-py3.7", "tf2.10.1-py3.9", "tf2.22.1-tfkeras2.22.0-py3.13"):
        facts = [(name, fact) for name, fact in census.facts(stack_id) if "(" not in name]
        for name, fact in rng.sample(facts, 150):
            words = [word for word in " ".join(fact.members).split() if word[0] != "_"]
            names += [name, *(f"{name}.{word}" for word in rng.sample(words, min(1, len(words))))]
    for name in (each for each in names if spelling.public_module(each) == each):
        try:
            found = biography(census, workspace.lines, name)
        except BadInput:
            answers[name] = None
            continue
        row = msgspec.structs.astuple
        parameters = [(*row(p)[:3], map(row, p.defaults)) for p in found.parameters]
        outline = found.range, found.missing, found.replacement
        answers[name] = comparable([*outline, found.stacks, map(row, found.raises), parameters])
    return answers


def test_the_page_answers_as_show_does(visit_shipped):
    expected = shown_by_the_command()
    answers = visit_shipped("names.html").call(ANSWERS, list(expected))
    assert dict(zip(expected, map(comparable, answers), strict=True)) == expected


def test_a_name_has_its_releases_and_an_address(visit_shipped):
    page = visit_shipped("names.html")
    page.paste("tf.log('/home/me/x')")
    assert page.address.endswith("names.html?q=tf.log")
    page.driver.refresh()
    assert page.each(".card dd") == ["TensorFlow <=1.15", "TensorFlow >=2.0", "tf.math.log"]
    assert page.each(".bar > span", "e.title")[0] == "0.12\N{EN DASH}1.15: exists"
    page.paste("from tensorflow.keras.optimizers import Adam")
    assert "Ignored on TensorFlow 2.11 to 2.15" in page.text("#parameters")
    page.follow("#inside [href$='Adam.get_updates']")
    assert page.text("#name h2") == "tf.keras.optimizers.Adam.get_updates"


def test_part_of_a_name_finds_the_usual_one_first(visit_shipped):
    page = visit_shipped("names.html")
    for typed, first in {
        "dense": "tf.keras.layers.Dense",
        "model.predict_classes": "tf.keras.Sequential.predict_classes",
        "Dataset.map": "tf.data.Dataset.map",
        "LocallyConn": "tf.keras.layers.LocallyConnected1D",
    }.items():
        page.paste(typed)
        assert page.each("#hits a")[0] == first


def test_what_is_no_name_is_told_so(visit_shipped):
    page = visit_shipped("names.html")
    for typed, said in {
        "tf.nn.Dense": "The census has no name tf.nn.Dense. Names like it:",
        "constructor.__proto__": "The census has no name constructor.__proto__.",
        "OSError: /home/me/x <b>": "Type one name",
    }.items():
        page.paste(typed)
        assert page.text("#count").startswith(said) and not page.each("#name")
    assert page.address.endswith("names.html")
