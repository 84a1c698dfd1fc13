from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from report.browsers import PHONE
from report.synthetic import HOSTILE, SMALL
from selenium.webdriver.common.keys import Keys

from tfrepro.report import companions
from tfrepro.workspace import Workspace

pytestmark = pytest.mark.xdist_group("site")

FIXED = "import tensorflow as tf\n\nvalue = tf.new(1)\nassert value == 1\n"


class Handler(SimpleHTTPRequestHandler):
    def end_headers(self):
        if self.path.endswith("?no-scripts"):
            self.send_header("Content-Security-Policy", "script-src 'none'")
        super().end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def served(opened, site):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=site.parent)) as server:
        Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield partial(opened, f"http://127.0.0.1:{server.server_port}/sub%20path")
        server.shutdown()


def test_the_keyboard_copies_the_fix_without_marks(visit):
    page = visit("issues/rate.html")
    for tabs, expected in ((1, "value = tf.new(1)\n"), (2, FIXED)):
        page.value("arguments[0].focus()", page.find(".diff"))
        page.press(Keys.TAB * tabs, Keys.ENTER)
        page.until(lambda: page.value("document.activeElement.textContent") == "Copied")
        assert page.clipboard() == expected


def test_a_selection_of_the_diff_is_the_fixed_code(visit):
    page = visit("issues/rate.html")
    page.click(".diff ins")
    page.value("getSelection().selectAllChildren(arguments[0])", page.find(".diff code"))
    page.with_control("c")
    assert page.clipboard().strip() == FIXED.strip()


def test_the_lock_downloads_from_a_file_and_from_a_server(visit, served, site):
    for open_page, name in ((visit, "tf2.15.1-py3.11"), (served, "tf2.18.1-tfkeras2.18.0-py3.11")):
        page = open_page(f"stacks/{name}.html")
        page.click("#lock .button")
        file, lock = page.downloads / f"{name}.txt", site / "locks" / f"{name}.txt"
        page.until(lambda: file.exists() and file.read_bytes() == lock.read_bytes())  # noqa: B023
        assert f"-r {file.name}" in page.text("#lock pre")


def test_the_site_works_under_a_path_of_a_server_and_loads_nothing_else(served):
    page = served("?q=adam")
    assert page.each("#grid > li", "e.dataset.slug") == ["rate"]
    loaded = page.value("performance.getEntriesByType('resource').map((each) => each.name)")
    assert {name.rpartition("/")[0] for name in loaded} == {page.address.split("?")[0] + "assets"}


def test_the_issues_are_readable_without_javascript(served, browser):
    page = served("issues/rate.html?no-scripts")
    assert page.driver.title.startswith("ValueError: Argument(s) not recognized: {'lr': 0.5}")
    assert (page.each(".diff ins"), page.each("button")) == (["value = tf.new(1)\n"], [])
    assert len(served("axis-keras.html?no-scripts").each("#grid > li")) == len(SMALL)
    browser.faults.clear()  # Firefox reports each script that it refuses


def test_markup_in_any_text_stays_text(visit):
    assert visit("issues/hostile.html").each("h1") == [HOSTILE]
    others = [
        "index.html",
        "upgrade.html?from=2.12&to=2.17&beside=1",
        "stacks/tf2.16.2-py3.11.html",
    ]
    for path in ["issues/hostile.html", *others]:
        page = visit(path)
        assert (
            page.value("window.hacked ?? document.querySelector('main :is(img, script)')") is None
        )
        assert HOSTILE in page.each("main")[0]


def test_no_page_is_wider_than_a_phone(visit, visit_shipped):
    paths = ["index.html", "axis-extra.html", "upgrade.html?beside=1", "stacks.html", "sweep.html"]
    paths += ["names.html?q=tf.keras.Model", "packages.html", "stacks/tf2.16.2-py3.11.html"]
    for open_page, path in [(visit, "issues/hostile.html"), *((visit_shipped, p) for p in paths)]:
        page = open_page(path, PHONE)
        page.value("document.querySelectorAll('details').forEach((each) => (each.open = true))")
        assert page.value("document.documentElement.scrollWidth") <= PHONE[0], path


def test_on_a_phone_every_bar_has_its_label_and_every_column_its_heading(visit):
    text_box = "((r) => (r.selectNodeContents(e), r.getBoundingClientRect().toJSON()))(new Range())"
    for path in ("axis-keras.html", "index.html"):
        page = visit(path, PHONE)
        assert page.each(".ticks a", "getComputedStyle(e).visibility") == ["visible"] * int(
            page.value("arguments[0].style.getPropertyValue('--columns')", page.find("#grid"))
        )
        rows = {}
        for box in page.each(".ticks a", text_box):
            assert box["left"] > rows.get(box["top"], -1), path
            rows[box["top"]] = box["right"]
    assert page.each("[data-slug=rate] .spans > span")[0] == "! 2.11\N{EN DASH}2.15"
    assert page.each("[data-slug=unsteady] .spans > span") == ["~ 2.5", "F 2.7"]


def test_on_a_phone_no_select_cuts_off_a_version(visit):
    room = """{
        const probe = Object.assign(e.cloneNode(true), {style: "position: fixed; width: auto"});
        return e.offsetWidth - e.parentElement.appendChild(probe).offsetWidth;
    }"""  # left to itself, a select is as wide as its widest option
    for path in ("index.html", "upgrade.html"):
        assert min(visit(path, PHONE).each("select", room)) >= 0, path


def _luminance(colour):
    channels = [float(part) / 255 for part in colour.partition("(")[2][:-1].split(",")[:3]]
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


def test_each_verdict_has_its_own_legible_sign(served):
    page = served("index.html")
    dark = "[...document.styleSheets[0].cssRules].find((r) => r.conditionText?.includes('dark'))"
    colours = "[e.textContent, getComputedStyle(e).color, getComputedStyle(e).backgroundColor]"
    for is_dark in (False, True):
        if is_dark:
            page.value(f"{dark}.media.mediaText = 'all'")
        paper = page.value("getComputedStyle(document.body).backgroundColor")
        assert (_luminance(paper) < 0.1) == is_dark
        signs = page.each(".legend .sign", colours)
        assert len({sign for sign, _, _ in signs}) == len(signs) == 10
        for sign, ink, fill in signs:
            low, high = sorted(map(_luminance, [ink, paper if fill.endswith(", 0)") else fill]))
            assert (high + 0.05) / (low + 0.05) >= 4.5, sign


def test_the_sweep_page_has_its_issues_and_says_which_release_mends_one(visit_shipped):
    page = visit_shipped("sweep.html")
    found = [f"issues/{i.slug}.html" for i in Workspace().issues if i.found_by == "sweep"]
    assert page.each("#issues ~ ul:first-of-type a", "e.getAttribute('href')") == found
    said = "[id='keras-3.16'] + ul [href$='/{}.html'] + .tag"
    assert page.text(said.format("rnn-drops-mask")) == "starts to bite"
    assert "fixed" in page.each("[id='keras-3.16'] + ul .mended .tag")


def test_the_packages_page_has_every_cell_of_the_table(visit_shipped):
    table = Workspace().companions
    expected = [
        [row.package.name, *map(row.label, stacks)]
        for stacks in companions.parts(table).values()
        for row in companions.rows(table)
    ]
    page = visit_shipped("packages.html")
    assert page.each(".packages tbody tr", "[...e.cells].map((c) => c.textContent)") == expected
    assert "No module named 'keras.src.engine'" in page.text("#package-tensorflow-addons + p + ul")
