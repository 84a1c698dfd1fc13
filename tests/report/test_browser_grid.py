import re
from functools import cache

import pytest
from report.synthetic import SMALL
from selenium.webdriver.common.keys import Keys

from tfrepro.explain.lookup import look_up
from tfrepro.symptoms.wordings import wordings
from tfrepro.workspace import Workspace

pytestmark = pytest.mark.xdist_group("site")


def shown(page):
    return page.each("#grid > li", "e.dataset.slug")


def test_filters_combine_and_live_in_the_address(visit):
    page = visit("index.html?kind=no-such-kind")
    assert set(shown(page)) == {entry.slug for entry in SMALL}
    page.choose("kind", "silent wrong result")
    assert (shown(page), page.text("#count")) == (["rate"], "1 of 7 issues")
    page.choose("kind", "Any kind")
    page.choose("area", "graph")
    page.paste("SESSION closed")
    assert page.address.endswith("index.html?q=SESSION+closed&area=graph")
    page.follow("#axes [href^=axis-gpu], #axes [href*='/axis-gpu']")
    assert page.address.endswith("axis-gpu.html?q=SESSION+closed&area=graph")
    assert shown(page) == ["sessions"]
    assert "No GPU cell has ever run" in page.text("main")


def test_a_release_has_a_list_of_its_silent_issues(visit):
    page = visit("stacks/tf2.15.1-py3.11.html")
    page.follow(".silent-total")
    assert page.address.endswith("index.html?release=2.15&kind=wrong-result")
    assert (shown(page), page.text(".ticks .chosen")) == (["rate"], "15")
    page.choose("release", "TensorFlow 2.16")  # where the same issue is an error
    assert shown(page) == []
    page.choose("kind", "error")
    page.driver.refresh()
    assert page.address.endswith("index.html?release=2.16&kind=error")
    assert sorted(shown(page)) == ["hostile", "rate"]  # the lock lacks `dependency`'s version
    assert page.each("#grid .tag") == []


def test_a_release_says_what_is_not_known_of_it(visit):
    page = visit("index.html?release=tf2.15.1-py3.11-gpu")
    assert shown(page) == []
    assert "Not known there, and so not listed: 6 issues" in page.text("#about")
    assert "has no release “9.9”" in visit("index.html?release=9.9").text("#about")


def test_an_empty_result_names_the_filter_that_caused_it(visit):
    page = visit("index.html?q=adam&release=2.15&area=graph")
    assert page.text(".note span, #nothing") == (
        "The search finds 1 issue, but none has release “TensorFlow 2.15” and area “graph”."
    )
    page.click("#filtered button")
    assert (shown(page), page.text(".note")) == (["rate"], "")
    assert page.address.endswith("index.html?q=adam")
    page.paste("zzz")
    assert page.text(".note").startswith("No known issue matches.")


def test_names_and_phrases_find_issues_as_people_write_them(visit_shipped):
    page = visit_shipped("index.html")
    for typed, slug in {
        "model.predict_classes": "predict-classes-removed",
        "clf.predict_classes()": "predict-classes-removed",
        "tf.data": "shuffle-split-leak",
        "tf.keras.optimizers.Adam": "lr-silently-ignored",
        "NaN loss": "where-nan-gradient",
    }.items():
        page.paste(typed)
        assert slug in shown(page)[:10], typed
    page.paste("NaN zzz")
    assert "No issue has all of these words" in page.text("#about")
    page.paste("tf.keras.layers.LocallyConnected1D")
    page.follow("#as-a-name a")
    assert page.text("#name h2") == "tf.keras.layers.LocallyConnected1D"


@pytest.mark.parametrize(
    "before",
    [
        'Traceback: File "train.py", line 3, in <module> ' * 100,
        "/home/me/secret/train.py ",
        "C:\\new\\train.py ",
    ],
    ids=["frames", "path", "windows"],
)
def test_a_paste_finds_its_issue_and_stays_out_of_the_address(visit, site, before):
    page = visit("index.html")
    page.paste(f"{before}ValueError: Argument(s)  not recognized: {{'x': 3}}")
    assert (shown(page), page.address) == (["rate"], f"{site.as_uri()}/index.html")
    assert page.each("#axes a, #as-a-name a", "e.search") == [""] * len(page.each("#axes a"))
    page.follow("#grid > li:not([hidden]) a")
    page.driver.back()
    assert shown(page) == ["rate"]


def test_the_keyboard_reaches_an_issue(visit):
    page = visit("index.html")
    page.press(Keys.TAB)
    assert page.value("document.activeElement.textContent") == "Skip to the content"
    page.press("/adam", Keys.ENTER, Keys.ENTER)
    page.until(lambda: page.address.endswith("issues/rate.html"))


def test_a_large_grid_does_not_lay_out_every_row(visit_shipped):
    page = visit_shipped("index.html")
    laid_out = page.each("#grid .bar", "e.checkVisibility({contentVisibilityAuto: true})")
    assert sum(laid_out) < len(laid_out) / 2


def traceback(symptom):
    """Its frames lead where the symptom's `within` looks."""
    line = "apply_gradients(resize(load_model(random.randrange(1e9))))"
    frames = '  File "/site-packages/keras/a.py", line 3, in f\n' * 60
    if not re.search(symptom.within, frames + line):
        line = "".join(wordings(symptom.within)[0].pieces)
    return f"Traceback (most recent call last):\n{frames}    {line}\n"


@cache
def recorded_messages():
    """Each, alone and in a traceback, with the issue that `explain` names first."""
    workspace, first = Workspace(), {}
    cases = {
        before + "\n".join(f"{link.type}: {link.message}" for link in outcome.links[::-1]): issue
        for issue in workspace.issues
        for cell in workspace.row(issue.slug).values()
        if cell.symptom and (outcome := cell.outcomes["repro"]).status == "raised"
        for before in ("", traceback(issue.symptom(cell.symptom)))
    }
    for text, issue in cases.items():
        found = [match.issue.slug for match in look_up(text, workspace).matches]
        assert issue.slug in found and found[0] in (issue.slug, *issue.related), text
        first[text] = found[0]
    return first


def test_the_site_and_the_command_find_every_recorded_message(visit_shipped):
    first = """arguments[0].map((text) =>
        [...search(cleaned(text), rows).ranks].sort((a, b) => compare(a[1], b[1]))[0]?.[0].slug)"""
    page, expected = visit_shipped("index.html"), recorded_messages()
    typed = [text.replace("\n", " ") for text in expected]
    assert dict(zip(expected, page.call(first, typed), strict=True)) == expected
    page.paste(typed[-1])
    assert shown(page)[0] == [*expected.values()][-1]


def test_a_traceback_that_leads_elsewhere_finds_nothing(visit_shipped):
    page = visit_shipped("index.html")
    error = "TypeError: 'float' object cannot be interpreted as an integer"
    page.paste(f'File "/home/me/a.py", line 1, in <module> range(2.0) {error}')
    assert shown(page) == []
