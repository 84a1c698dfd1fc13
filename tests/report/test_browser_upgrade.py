import io
import json
from contextlib import redirect_stdout
from functools import cache
from itertools import product

import pytest

from tfrepro.census import spelling
from tfrepro.census.api import api_of
from tfrepro.census.breaks import Touch, breaks
from tfrepro.cli import main
from tfrepro.stacks.spec import read
from tfrepro.workspace import Workspace

pytestmark = pytest.mark.xdist_group("site")

SECTIONS = """Object.fromEntries([...document.querySelectorAll(".change:not([hidden], #removed)")]
    .map((each) => [each.id, [...each.querySelectorAll("li")].map((li) => li.dataset.slug)]))"""
MOVES = (
    f"""arguments[0].map(([from, to]) => (show(stackAt(from), [stackAt(to)], []), {SECTIONS}))"""
)
TF_KERAS = "tf2.22.1-tfkeras2.22.0-py3.13"


def choice(page):
    return page.address.partition("?")[2], page.chosen("from"), page.chosen("to")


def test_two_versions_lead_to_an_address_that_can_be_shared(visit):
    page = visit("index.html")
    page.choose("from", "TensorFlow 2.10")
    page.choose("to", "TensorFlow 2.15")
    page.follow(".move button")
    assert page.address.endswith("upgrade.html?from=2.10&to=2.15")
    expected = {"silent": ["rate"], "conditional": ["dependency"], "fixed": ["mended"]}
    assert page.value(SECTIONS) == expected
    assert "1 of them silent" in page.text("#verdict")
    page.click("#swap")
    page.driver.refresh()
    assert page.address.endswith("upgrade.html?from=2.15&to=2.10")
    assert page.value(SECTIONS) == {"errors": ["mended"], "fixed": ["rate"]}


def test_the_default_view_has_an_address(visit):
    page = visit("upgrade.html")
    newest = page.each("[name=to]", "e.options[0].value")[0]
    assert page.address.endswith(f"upgrade.html?from=2.15&to={newest}")


def test_back_restores_the_answer_with_the_address(visit):
    page = visit("upgrade.html?from=2.10&to=2.15")
    first = page.value(SECTIONS)
    page.click(".totals .fixed")
    page.choose("to", "TensorFlow 2.17")
    second = page.value(SECTIONS)
    assert first != second
    page.driver.back()
    page.until(lambda: page.value(SECTIONS) == first)
    assert choice(page) == ("from=2.10&to=2.15#fixed", "TensorFlow 2.10", "TensorFlow 2.15")
    page.driver.forward()
    page.until(lambda: page.value(SECTIONS) == second)
    assert choice(page) == ("from=2.10&to=2.17", "TensorFlow 2.10", "TensorFlow 2.17")


def test_back_restores_the_open_sections_and_the_place(visit_shipped):
    page = visit_shipped("upgrade.html?from=2.15&to=2.22")
    for section in ("#silent", "#removed details", "#persists"):
        page.click(f"{section} > summary")
    link = "#persists li:nth-child(9) > a"
    page.value("arguments[0].scrollIntoView({block: 'center'})", page.find(link))
    left = page.each("details[open]", "e.id"), page.value("scrollY")
    assert "silent" not in left[0] and "persists" in left[0] and left[1] > 1000
    page.follow(link)
    page.driver.back()
    assert page.each("details[open]", "e.id") == left[0]
    assert page.value("scrollY") == pytest.approx(left[1], abs=2)


def test_a_full_version_is_understood_and_a_stranger_gets_no_answer(visit):
    expected = visit("upgrade.html?from=2.15&to=2.17").value(SECTIONS)
    page = visit("upgrade.html?from=2.15.1&to=tf2.17.1-py3.11")
    assert (page.value(SECTIONS), page.text(".note")) == (expected, "")
    page = visit("upgrade.html?from=2.15.0&to=2.17")
    assert page.value(SECTIONS) == expected
    assert "2.15.0 has not been run, so this is the answer for tf2.15.1" in page.text(".note")
    page = visit("upgrade.html?from=2.99.0&to=<b>")
    assert "no stack “2.99.0” or “<b>”" in page.text("#problem")
    assert page.each("#answer") == []


def test_every_choice_keeps_its_label_on_a_reload(visit):
    page = visit("upgrade.html")
    for key in ("value", "text"):
        options = page.each("[name=to]", f"[...e.options].map((option) => option.{key})")[0]
        assert len(set(options)) == len(options)
    page.choose("to", "Keras 3.4 (TF 2.16)")  # the very stack of TensorFlow 2.16
    page.choose("from", "TensorFlow 2.16")
    page.driver.refresh()
    assert choice(page)[1:] == ("TensorFlow 2.16", "Keras 3.4 (TF 2.16)")


def test_what_has_not_run_is_no_pass(visit):
    page = visit("upgrade.html?from=2.22&to=tf2.22.1-py3.13-gpu")
    assert page.text("#verdict").startswith("This is no pass.")
    assert "tf2.22.1-py3.13 stood in" in page.text("#stand-ins")


@cache
def gate_says(catalogue, old, new):
    """The slugs by section, in the gate's order."""
    with redirect_stdout(io.TextIOWrapper(io.BytesIO(), write_through=True)) as out:
        main(["gate", "--catalogue", str(catalogue), "--from", old, "--to", new, "--format=json"])
    said, sections = json.loads(out.buffer.getvalue()), {}
    for key in ("findings", "unknown", "conditional", "fixed", "inexpressible"):
        for item in said[key]:
            broken = "silent" if item["kind"] == "wrong-result" else "errors"
            section = broken if key == "findings" else item["change"]
            sections.setdefault(section, []).append(item["slug"])
    return sections


def as_sets(sections):
    """The gate is silent on what persists."""
    return {name: set(slugs) for name, slugs in sections.items() if name != "persists"}


def test_the_upgrade_view_agrees_with_the_gate(visit, catalogue):
    ends = ["1.2", "2.5", "2.6", "2.7", "2.15", "2.17", "tf2.3.4-keras2.4.3-py3.7"]
    ends += ["tf2.18.1-tfkeras2.18.0-py3.11", "tf2.22.1-py3.13-gpu"]
    pairs, met = list(product(ends, repeat=2)), set()
    for pair, view in zip(pairs, visit("upgrade.html").call(MOVES, pairs), strict=True):
        assert as_sets(view) == as_sets(gate_says(catalogue, *pair)), pair
        met |= view.keys()
    assert met >= {"silent", "errors", "unknown", "conditional", "fixed"}


def test_silent_changes_come_first_then_errors_then_removed_names(visit_shipped):
    page = visit_shipped("upgrade.html?from=2.15&to=2.22")
    assert page.each(".change", "e.id")[:3] == ["silent", "errors", "removed"]
    assert as_sets(page.value(SECTIONS)) == as_sets(gate_says(Workspace().root, "2.15", "2.22"))
    was_silent = page.each("#errors li", "e.textContent.includes('Silent until now')")
    assert was_silent[0] and was_silent == sorted(was_silent, reverse=True)
    page.click("[id='removed-tensorflow.keras'] summary")
    page.follow("#removed [href$='=tf.keras.layers.LocallyConnected1D']")
    assert "Keras 3.0" in page.text("#name .card")


@cache
def census_removes(old, new):
    workspace = Workspace()
    census, stacks = workspace.census, workspace.stacks
    source = api_of(read(old, stacks).stack, stacks, census, as_source=True)
    target = api_of(read(new, stacks).stack, stacks, census)
    names = {name for id in set(source.columns.values()) for name, f in census.facts(id) if f.how}
    return {
        name: found.replacement or None
        for name in names
        if not spelling.PRIVATE.search(name.rpartition(".")[0])
        if "._" not in name and ".compat.v2." not in name and "(" not in name
        for found in breaks(Touch(name, imported=True), source, target)
        if found.what == "missing"
    }


@pytest.mark.parametrize("pair", [("2.15", "2.22"), ("1.15", TF_KERAS), ("2.17", "2.10")], ids=str)
def test_the_removed_names_are_those_of_the_census(visit_shipped, pair):
    listed = """Object.fromEntries(removedNames(stackAt(arguments[0]), [stackAt(arguments[1])])
        .flatMap(([, own]) => own.map((n) => [`${n.module}.${n.word}`, n.instead ?? null])))"""
    expected = census_removes(*pair)
    assert len(expected) > 100
    assert visit_shipped("upgrade.html").call(listed, *pair) == expected


def test_keras_3_stands_beside_tf_keras(visit_shipped):
    page = visit_shipped("upgrade.html?from=2.15&to=2.22")
    page.click("[name=beside]")
    page.driver.refresh()
    assert page.address.endswith("?from=2.15&to=2.22&beside=1")
    both = [gate_says(Workspace().root, "2.15", target) for target in ("2.22", TF_KERAS)]
    counts = page.each("#sides tbody tr", "[...e.cells].slice(1).map((cell) => +cell.textContent)")
    assert counts[:2] == [
        [len(each.get(name, ())) for each in both] for name in ("silent", "errors")
    ]
    assert page.each("[data-slug=lr-silently-ignored] .sides p") == [
        "Keras 3: changes symptom error",
        "tf-keras: bites on both silent wrong result",
    ]
    page.choose("to", "TensorFlow 2.14")
    assert page.each("[name=beside], #sides, .sides") == []
