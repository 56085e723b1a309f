"""Firefox and WebKit under Selenium, and what a hand does in them."""

import os
import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from selenium import webdriver
from selenium.common import WebDriverException
from selenium.webdriver.remote.webdriver import WebDriver
from selenium.webdriver.support.wait import WebDriverWait

from distribution.tools import BUILD, conda_forge, debian, expect

_SHOWN = """
const [selector, text] = arguments;
const words = (element) => (element.textContent + " " + (element.ariaLabel ?? "")).replace(/\\s/g, " ");
return [...document.querySelectorAll(selector)].find(
  (each) => each.getClientRects().length && !each.disabled && words(each).includes(text),
);
"""
_WATCH = """
window.faults ??= (() => {
  const faults = [];
  addEventListener("error", (event) => faults.push(event.message));
  addEventListener("unhandledrejection", (event) => faults.push(String(event.reason)));
  return faults;
})();
return window.faults;
"""
# The pages take a second tap at one place, sooner than this, for a slip.
_DOUBLE_TAP = 0.5


@contextmanager
def firefox() -> Iterator[WebDriver]:
    debian(**{"firefox-esr": "firefox-esr"})
    gecko = shutil.which("geckodriver") or BUILD / "geckodriver" / "bin" / "geckodriver"
    if not Path(gecko).exists():
        conda_forge(BUILD / "geckodriver", "geckodriver")
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr")
    options.add_argument("--headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(str(gecko))) as driver:
        yield driver


@contextmanager
def webkit() -> Iterator[WebDriver]:
    debian(WebKitWebDriver="webkit2gtk-driver", Xvfb="xvfb")
    words = ["Xvfb", "-displayfd", "1", "-screen", "0", "1600x1200x24"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as screen:
        try:
            env = os.environ | {"DISPLAY": f":{screen.stdout.readline().strip()}"}
            service = webdriver.WebKitGTKService(shutil.which("WebKitWebDriver"), env=env)
            with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as driver:
                yield driver
        finally:
            screen.terminate()


class Screen:
    """Each step waits for what it needs, since the pages redraw themselves as the table plays."""

    def __init__(self, driver: WebDriver, name: str, width: int, height: int) -> None:
        self.driver, self._name = driver, name
        driver.set_window_size(width, height)

    def open(self, link: str) -> None:
        self.driver.get(link)
        self.in_french()

    def in_french(self) -> None:
        self.see(".masthead")
        if self.driver.execute_script("return document.documentElement.lang") != "fr":
            self.tap("[data-language=fr]")
            self.see("html[lang=fr]")

    def _until(self, selector: str, text: str, act=lambda element: None):
        def attempt(driver: WebDriver):
            # Firefox answers null to a script that a new page cuts short.
            expect(driver.execute_script(_WATCH) or [], [], f"{self._name}: a script's errors")
            if element := driver.execute_script(_SHOWN, selector, text):
                act(element)
            return element

        try:
            return WebDriverWait(self.driver, 45, 0.1, (WebDriverException,)).until(attempt)
        except WebDriverException:
            expect(f"see {self.picture('failure')}", f"{selector} {text}", self._name)

    def see(self, selector: str, text: str = ""):
        return self._until(selector, text)

    def tap(self, selector: str, text: str = "") -> None:
        def click(element) -> None:
            self.driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", element)
            element.click()

        self._until(selector, text, click)
        time.sleep(_DOUBLE_TAP)

    def type(self, selector: str, keys: str) -> None:
        self._until(selector, "", lambda element: (element.clear(), element.send_keys(keys)))

    def choose(self, name: str) -> None:
        self.tap(".member", name)
        self.see("#subject h2", name)

    def strike(self, name: str, at: str, damage: int) -> None:
        self.choose(name)
        self.tap(f"#body [data-at={at}] .name")
        self.type("#blow [name=damage]", str(damage))
        self.tap("#strike")

    def picture(self, name: str) -> Path:
        (folder := BUILD / "browsers").mkdir(parents=True, exist_ok=True)
        # WebKit hands over its last painted frame.
        self.driver.execute_async_script("requestAnimationFrame(() => requestAnimationFrame(arguments[0]))")
        self.driver.save_screenshot(path := folder / f"{self._name}-{name}.png")
        return path

    def look(self, name: str) -> None:
        """Keeps a picture, and fails if the page spills sideways."""
        path = self.picture(name)
        spill = self.driver.execute_script("return document.documentElement.scrollWidth - innerWidth")
        expect(spill <= 0, True, f"{path} fits its window")
