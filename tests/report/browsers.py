"""Chromium and Firefox, as a reader uses them."""

import json
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

DESKTOP, PHONE = (1280, 800), (340, 700)
# Left to itself, Chromium calls home at every start. Its sandbox does not start for root.
_QUIET = [
    *("--headless", "--no-sandbox", "--disable-gpu", "--disable-quic", "--disable-dev-shm-usage"),
    *("--no-first-run", "--disable-sync", "--disable-background-networking"),
    "--disable-component-update",
]


def _program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    return found or pytest.skip(f"needs {names[0]} on PATH")


def start(name, downloads):
    """The driver is named, so that Selenium fetches none. A page that is left is not kept in
    memory, since Back is only hard when the page must be made again."""
    if name == "chromium":
        options = webdriver.ChromeOptions()
        options.binary_location = _program("chromium", "chromium-browser")
        options.arguments.extend([*_QUIET, "--disable-features=BackForwardCache"])
        options.add_experimental_option("prefs", {"download.default_directory": str(downloads)})
        kind, service = webdriver.Chrome, webdriver.ChromeService(_program("chromedriver"))
    else:
        options = webdriver.FirefoxOptions()
        options.binary_location = _program("firefox-esr", "firefox")
        options.add_argument("--headless")
        options.set_preference("browser.download.folderList", 2)
        options.set_preference("browser.download.dir", str(downloads))
        options.set_preference("browser.download.alwaysOpenPanel", False)
        options.set_preference("browser.sessionhistory.max_total_viewers", 0)
        options.set_preference("widget.gtk.overlay-scrollbars.enabled", True)
        kind, service = webdriver.Firefox, webdriver.FirefoxService(_program("geckodriver"))
    options.enable_bidi = True
    return Browser(kind(options=options, service=service), downloads)


class Browser:
    def __init__(self, driver, downloads):
        self.driver, self.downloads, self.faults, self._size = driver, downloads, [], None
        driver.script.add_javascript_error_handler(self.faults.append)

    def open(self, address, size=DESKTOP):
        if size != self._size:
            self._size, viewport = size, dict(zip(("width", "height"), size, strict=True))
            window = self.driver.current_window_handle
            self.driver.browsing_context.set_viewport(context=window, viewport=viewport)
        if self.address.partition("#")[0] == address.partition("#")[0]:
            self.driver.get("about:blank")  # or it would be a reload, which keeps the state
        self.driver.get(address)
        return self

    @property
    def address(self):
        return self.until(lambda: self.value("location.href"))  # Firefox has none between pages

    def value(self, expression, *arguments):
        return self.driver.execute_script(f"return {expression}", *arguments)

    def call(self, expression, *arguments):
        """For one that uses the page's own constants, which Firefox hides from a driver."""
        function = f"(function () {{ return {expression} }})"
        run = "JSON.stringify(window.eval(arguments[0])(...JSON.parse(arguments[1])))"
        return json.loads(self.value(run, function, json.dumps(arguments)))

    def each(self, selector, expression="e.textContent"):
        """The expression for each element `e` that is shown."""
        shown = "[...document.querySelectorAll(arguments[0])].filter((e) => e.checkVisibility())"
        return self.value(f"{shown}.map((e) => {expression})", selector)

    def text(self, selector):
        return " ".join(self.each(selector, "e.innerText"))

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def click(self, selector):
        self.find(selector).click()

    def follow(self, selector):
        left = self.address
        self.click(selector)
        self.until(lambda: self.address != left and self.value("document.readyState") == "complete")

    def choose(self, name, label):
        Select(self.find(f"[name={name}]")).select_by_visible_text(label)

    def chosen(self, name):
        return self.each(f"[name={name}]", "e.selectedOptions[0]?.text")[0]

    def paste(self, text):
        enter = (
            "(e, text) => { e.value = text; e.dispatchEvent(new Event('input', {bubbles: true})) }"
        )
        self.value(f"({enter})(...arguments)", self.find("[name=q]"), text.replace("\n", " "))

    def press(self, *keys):
        webdriver.ActionChains(self.driver, duration=0).send_keys(*keys).perform()

    def with_control(self, key):
        actions = webdriver.ActionChains(self.driver, duration=0)
        actions.key_down(Keys.CONTROL).send_keys(key).key_up(Keys.CONTROL).perform()

    def clipboard(self):
        area = self.value("document.body.appendChild(document.createElement('textarea'))")
        area.click()
        self.with_control("v")
        return self.until(lambda: area.get_property("value"))

    def until(self, test):
        return WebDriverWait(self.driver, 30, poll_frequency=0.05).until(lambda _: test())
