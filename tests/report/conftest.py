from functools import partial

import pytest
from report.browsers import DESKTOP, start
from report.synthetic import SMALL, make_catalogue

from tfrepro.cli import main


@pytest.fixture(scope="session")
def catalogue(tmp_path_factory):
    return make_catalogue(tmp_path_factory.mktemp("catalogue"), SMALL)


@pytest.fixture(scope="session")
def site(catalogue, tmp_path_factory):
    """Of a made-up record, which has the verdicts and the markup that the real one lacks."""
    folder = tmp_path_factory.mktemp("served") / "sub path"
    assert main(["report", "--catalogue", str(catalogue), "--html", str(folder)]) == 0
    return folder


@pytest.fixture(scope="session")
def shipped(tmp_path_factory):
    """The site as it is published."""
    folder = tmp_path_factory.mktemp("shipped")
    assert main(["report", "--html", str(folder)]) == 0
    return folder


@pytest.fixture(scope="session", params=["chromium", "firefox"])
def browser(request, tmp_path_factory):
    started = start(request.param, tmp_path_factory.mktemp("downloads"))
    yield started
    started.driver.quit()


@pytest.fixture
def opened(browser):
    """Opens a page under a folder or an address. An error in a script fails the test."""

    def open_page(base, page, size=DESKTOP):
        return browser.open(f"{base if isinstance(base, str) else base.as_uri()}/{page}", size)

    browser.faults.clear()
    yield open_page
    assert browser.faults == []


@pytest.fixture
def visit(opened, site):
    return partial(opened, site)


@pytest.fixture
def visit_shipped(opened, shipped):
    return partial(opened, shipped)
