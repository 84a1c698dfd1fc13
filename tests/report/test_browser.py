import json
import shutil
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import product
from threading import Thread

import pytest
from report.synthetic import HOSTILE, SMALL, make_catalogue, many

from tfrepro.cli import main
from tfrepro.explain.lookup import look_up
from tfrepro.report.digest import Digest
from tfrepro.workspace import Workspace

PAGES = [
    "index.html",
    "axis-python.html",
    "upgrade.html?from=2.12&to=2.17",
    "issues/rate.html",
    "issues/hostile.html",
    "stacks.html",
    "stacks/tf2.16.2-py3.11.html",
]
SECTIONS = """() => Object.fromEntries([...document.querySelectorAll(".change:not([hidden])")].map(
    (section) => [section.id, [...section.querySelectorAll("li")].map((li) => li.dataset.slug)]))"""
MOVE = f"""(pairs) => pairs.map(([from, to]) => {{
    const form = document.getElementById("move");
    [form.elements.from.value, form.elements.to.value] = [from, to];
    show();
    return ({SECTIONS})();
}})"""


def address(page):
    return page.evaluate("location.href")  # `page.url` lags behind replaceState


def shown(page):
    rows = page.locator("#grid > li:visible")
    return set(rows.evaluate_all("rows => rows.map((row) => row.dataset.slug)"))


def test_filters_combine_and_live_in_the_address(visit):
    page = visit("index.html")
    assert shown(page) == {entry.slug for entry in SMALL}
    page.select_option("[name=kind]", "wrong-result")
    assert shown(page) == {"rate"}
    assert page.inner_text("#count") == "1 of 7 issues"
    page.select_option("[name=area]", "graph")
    assert shown(page) == set()
    assert page.is_visible("#nothing")
    page.select_option("[name=kind]", "")
    page.fill("[name=q]", "SESSION closed")
    assert address(page).endswith("index.html?q=SESSION+closed&area=graph")
    page.reload()
    assert shown(page) == {"sessions"}
    page.click("#axes >> text=GPU")
    assert address(page).endswith("axis-gpu.html?q=SESSION+closed&area=graph")
    assert shown(page) == {"sessions"}
    assert "No GPU cell has ever run" in page.inner_text("main")


def test_a_pasted_traceback_finds_its_issue_whatever_the_names_in_it(visit):
    page = visit("index.html?kind=no-such-kind")
    frames = 'File "train.py", line 3, in <module> ' * 100
    page.fill(
        "[name=q]", f"Traceback: {frames} ValueError: Argument(s)  not recognized: {{'x': 3}}"
    )
    assert shown(page) == {"rate"}


def test_the_keyboard_reaches_an_issue(visit):
    page = visit("index.html")
    page.keyboard.press("Tab")
    assert page.evaluate("document.activeElement.textContent") == "Skip to the content"
    page.keyboard.type("/adam\n")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    assert address(page).endswith("issues/rate.html")


def test_two_versions_lead_to_an_address_that_can_be_shared(visit):
    page = visit("index.html")
    page.select_option("[name=from]", "2.10")
    page.select_option("[name=to]", "2.15")
    with page.expect_navigation():
        page.click("text=What breaks?")
    assert address(page).endswith("upgrade.html?from=2.10&to=2.15")
    expected = {"starts": ["rate"], "conditional": ["dependency"], "fixed": ["mended"]}
    assert page.evaluate(SECTIONS) == expected
    assert "1 of them silent" in page.inner_text("#verdict")
    page.click("#swap")
    assert address(page).endswith("upgrade.html?from=2.15&to=2.10")
    page.reload()
    assert page.evaluate(SECTIONS) == {"starts": ["mended"], "fixed": ["rate"]}


def test_what_has_not_run_is_no_pass_and_a_stranger_gets_no_answer(visit):
    page = visit("upgrade.html?from=2.22&to=tf2.22.1-py3.13-gpu")
    assert page.inner_text("#verdict").startswith("This is no pass.")
    assert "tf2.22.1-py3.13 stood in" in page.inner_text("#stand-ins")
    page = visit("upgrade.html?from=2.15.0&to=<b>")
    assert "no stack “2.15.0” or “<b>”" in page.inner_text("#problem")
    assert page.is_hidden("#answer")


def test_the_upgrade_view_agrees_with_python(visit, catalogue):
    digest = Digest(Workspace(catalogue))
    pairs = [(old, new) for old in digest.stacks[::4] for new in digest.stacks]
    names = [[digest.short_name(stack) for stack in pair] for pair in pairs]
    for pair, seen in zip(pairs, visit("upgrade.html").evaluate(MOVE, names), strict=True):
        changes = digest.changes(*pair)
        changes.pop("none", None)
        assert seen == {change: [f.issue.slug for f in each] for change, each in changes.items()}


def test_the_upgrade_view_agrees_with_the_gate(visit, catalogue, tmp_path, capsys, monkeypatch):
    root = shutil.copytree(catalogue, tmp_path / "catalogue")
    monkeypatch.chdir(root)
    # Both must distrust a cell whose script has changed since it ran.
    (root / "repros/sessions/repro.py").write_text("pass\n")
    assert main(["report", "--catalogue", ".", "--html", "site"]) == 0
    ends = ["1.2", "1.12", "2.5", "2.6", "2.7", "2.15", "2.17", "2.22"]
    ends += ["tf2.16.2-keras3.0.5-py3.11", "tf2.3.4-keras2.4.3-py3.7"]
    ends += ["tf2.18.1-tfkeras2.18.0-py3.11", "tf2.22.1-py3.13-gpu"]
    pairs = list(product(ends, repeat=2))
    views = visit("upgrade.html", (root / "site").as_uri()).evaluate(MOVE, pairs)
    met = set()
    for (old, new), view in zip(pairs, views, strict=True):
        capsys.readouterr()
        main(["gate", "--catalogue", ".", "--from", old, "--to", new, "--format", "json"])
        said = json.loads(capsys.readouterr().out)
        items = (
            item
            for key in ("findings", "unknown", "conditional", "fixed", "inexpressible")
            for item in said[key]
        )
        told = view.keys() - {"persists"}  # the gate is silent on those
        assert {(change, slug) for change in told for slug in view[change]} == {
            (item["change"], item["slug"]) for item in items
        }, (old, new)
        met |= told
    assert met >= {"starts", "changes", "unknown", "conditional", "fixed"}


def test_a_large_grid_filters_without_laying_out_every_row(visit, tmp_path):
    make_catalogue(tmp_path, many(300))
    assert main(["report", "--catalogue", str(tmp_path), "--html", str(tmp_path / "site")]) == 0
    page = visit("index.html", (tmp_path / "site").as_uri())
    laid_out = page.locator("#grid .bar").evaluate_all(
        "bars => bars.filter((bar) => bar.checkVisibility({contentVisibilityAuto: true})).length"
    )
    assert laid_out < 150
    page.fill("[name=q]", "failure299x")
    assert shown(page) == {"made-up-issue-number-299"}


def test_an_issue_is_readable_without_javascript(visit):
    page = visit("issues/rate.html", java_script_enabled=False)
    assert page.title().startswith("ValueError: Argument(s) not recognized: {'lr': 0.5}")
    assert page.inner_text(".diff ins").strip() == "+value = tf.new(1)"
    page.click(".timeline >> text=Keras 3")
    assert page.locator("#grid > li").count() == len(SMALL)


def test_markup_in_any_text_stays_text(visit, site):
    page = visit("issues/hostile.html")
    assert page.text_content("h1") == HOSTILE
    assert page.text_content(".seen samp") == f"ValueError: {HOSTILE}"
    for path in PAGES:
        page.goto(f"{site.as_uri()}/{path}")
        assert page.evaluate("window.hacked") is None
        assert page.locator("main img, main script").count() == 0
        if path not in ("issues/rate.html", "stacks.html"):
            assert HOSTILE in page.text_content("main")


def test_no_page_is_wider_than_a_phone(visit, site):
    page = visit("index.html", viewport={"width": 340, "height": 700})
    for path in PAGES:
        page.goto(f"{site.as_uri()}/{path}")
        page.evaluate("document.querySelectorAll('details').forEach((each) => each.open = true)")
        assert page.evaluate("document.documentElement.scrollWidth") <= 340, path


def _luminance(colour):
    channels = [float(part) / 255 for part in colour.partition("(")[2][:-1].split(",")[:3]]
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_each_verdict_has_its_own_legible_sign(visit, scheme):
    page = visit("index.html", color_scheme=scheme)
    paper = page.evaluate("getComputedStyle(document.body).backgroundColor")
    assert (_luminance(paper) < 0.1) == (scheme == "dark")
    signs = page.locator(".legend .sign").evaluate_all(
        "all => all.map((e) => [e.textContent, ...['color', 'backgroundColor'].map("
        "(name) => getComputedStyle(e)[name])])"
    )
    assert len({sign for sign, _, _ in signs}) == len(signs) == 10
    for sign, ink, fill in signs:
        dark, light = sorted(map(_luminance, [ink, paper if fill.endswith(", 0)") else fill]))
        assert (light + 0.05) / (dark + 0.05) >= 4.5, sign


def test_the_site_works_under_a_path_of_a_server(visit, site):
    handler = partial(SimpleHTTPRequestHandler, directory=site.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            page = visit("?q=adam", f"http://127.0.0.1:{server.server_port}/sub%20path")
            assert shown(page) == {"rate"}
            page.click("#grid a:visible")
            page.click(".ticks a[href*='tf2.15.1-py3.11.html']")
            with page.expect_download() as download:
                page.click("text=Download the lock")
            assert "==2.15.1 --hash=sha256:" in download.value.path().read_text()
        finally:
            server.shutdown()


SEARCH = """(texts) => texts.map((text) => {
    document.getElementById("filters").elements.q.value = text.replace(/\\n/g, " ");
    filter();
    return document.querySelector("#grid > li:not([hidden])")?.dataset.slug ?? null;
})"""


def traceback():
    """Frames that lead where each of the catalogue's `within` patterns looks."""
    line = "apply_gradients(resize(load_model(random.randrange(1e9))))"
    frames = '  File "/site-packages/keras/a.py", line 3, in f\n' * 60
    return f"Traceback (most recent call last):\n{frames}    {line}\n"


def test_the_site_and_the_command_find_every_recorded_message(visit, tmp_path):
    workspace = Workspace()
    assert main(["report", "--html", str(tmp_path)]) == 0
    cases = {
        before + "\n".join(f"{link.type}: {link.message}" for link in outcome.links[::-1]): issue
        for issue in workspace.issues
        for cell in workspace.row(issue.slug).values()
        if cell.symptom and (outcome := cell.outcomes["repro"]).status == "raised"
        for before in ("", traceback())
    }
    on_the_site = visit("index.html", tmp_path.as_uri()).evaluate(SEARCH, list(cases))
    for (text, issue), first in zip(cases.items(), on_the_site, strict=True):
        found = [match.issue.slug for match in look_up(text, workspace).matches]
        assert issue.slug in found and found[0] in (issue.slug, *issue.related), text
        assert first == found[0], text


def test_a_traceback_that_leads_elsewhere_finds_nothing_and_stays_out_of_the_address(
    visit, tmp_path
):
    assert main(["report", "--html", str(tmp_path)]) == 0
    page = visit("index.html", tmp_path.as_uri())
    error = "TypeError: 'float' object cannot be interpreted as an integer"
    page.fill("[name=q]", f'File "/home/me/a.py", line 1, in <module> range(2.0) {error}')
    assert (shown(page), address(page)) == (set(), f"{tmp_path.as_uri()}/index.html")
