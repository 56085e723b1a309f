"""Pages in Chromium, and what a user does with them."""

import re
from urllib.parse import urlsplit

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
PHONE_390 = PHONE | {"viewport": {"width": 390, "height": 844}}
LAPTOP = {"viewport": {"width": 1366, "height": 768}}
# To preload styles, axe would add some of its own, which the content security policy forbids.
AXE = {"resultTypes": ["violations"], "preload": False}
# Under an open dialog the page is inert. Axe's whole report is slow to bring back.
RUN_AXE = """async (options) => {
  const { violations } = await axe.run(document.querySelector("dialog[open]") ?? document, options);
  return violations.flatMap(({ id, nodes }) => nodes.map((at) => `${id}: ${at.html} ${at.failureSummary}`));
}"""

# The guard against double taps reads the time on events. Here a hand takes `window.pace` from one tap to
# the next, however quick or slow the test is, and next to nothing between the two halves of a double click.
HAND = """(() => {
  let now = 0;
  window.pace = 1000;
  addEventListener("mousedown", ({ detail }) => (now += detail > 1 ? 60 : window.pace), true);
  addEventListener("keydown", () => (now += 100), true);
  Object.defineProperty(Event.prototype, "timeStamp", { get: () => now });
})()"""
FOLDS_AROUND = "xpath=ancestor::details[not(@open)]/summary"


class Screens:
    """A new profile costs as much as a page. Those that are `spare` are wiped and used again, caches kept."""

    def __init__(self, browser, spare=None):
        self.browser, self.spare, self.faults, self._open = browser, spare, [], []

    def _profile(self, options):
        if self.spare and self.spare.get(repr(options)):
            return self.spare[repr(options)].pop()
        context = self.browser.new_context(reduced_motion="reduce", **options)
        context.set_default_timeout(15_000)
        context.add_init_script(HAND)
        return context

    def open(self, link, device=LAPTOP, locale="en-GB", **options):
        options, own = {"locale": locale, **device, **options}, urlsplit(link)
        context, allowed = self._profile(options), (own.netloc, "")
        watchers = {
            "request": lambda sent: urlsplit(sent.url).netloc in allowed or self.faults.append(sent.url),
            "weberror": lambda thrown: self.faults.append(str(thrown.error)),
            "console": lambda said: "Security Policy" in said.text and self.faults.append(said.text),
        }
        for event, watcher in watchers.items():
            context.on(event, watcher)
        self._open.append((context, options, f"{own.scheme}://{own.netloc}", watchers))
        page = context.new_page()
        page.goto(link)
        return page

    def close(self):
        for context, options, origin, watchers in self._open:
            if self.spare is None or not context.pages:
                context.close()
                continue
            wiped = {"origin": origin, "storageTypes": "local_storage"}
            context.new_cdp_session(context.pages[0]).send("Storage.clearDataForOrigin", wiped)
            for page in context.pages:
                page.close()
            context.clear_cookies()
            for event, watcher in watchers.items():
                context.remove_listener(event, watcher)
            self.spare.setdefault(repr(options), []).append(context)
        assert self.faults == []


def violations(page):
    """What axe finds, and whether the page spills sideways."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(f"() => {{ {Axe().axe_script} }}")
    found = page.evaluate(RUN_AXE, AXE)
    spills = page.evaluate("document.documentElement.scrollWidth") > page.viewport_size["width"]
    return found + ["the page scrolls sideways"] * spills


def press(scope, name):
    """Returns once the screen shows what came of it."""
    button = scope.get_by_role("button", name=name, exact=True).first
    button.click()
    settle(button.page)


def settle(page):
    """Waits until whatever was sent has been answered, and the answer shown."""
    page.locator("html:not(.sending)").wait_for(state="attached")


def reach(control):
    """Unfolds whatever menus and folds hold that control, and gives it back."""
    control.wait_for(state="attached")
    while (folds := control.locator(FOLDS_AROUND)).count():
        folds.first.click()
    return control


def field(page, name):
    """A field of the blow form, in sight."""
    if not (control := page.locator(f"#blow [name={name}]")).is_visible():
        reach(page.locator("#attacker"))
    return control


def to_dialog(page, name):
    """Opens a dialog by its button, wherever the screen has it."""
    openers = page.locator(f"main :is([data-dialog='{name}'], [data-dialog^='{name}?'])")
    reach(openers.first).click()
    expect(page.locator("dialog[open] > header")).to_be_visible()
    return page.locator("dialog[open]")


def member(page, name):
    return page.locator(f'.member[data-name="{name}"]')


def expect_order(page, *names):
    expect(page.locator("#order .member .name > span")).to_have_text(list(names))


def choose(page, name):
    member(page, name).click()
    expect(page.locator("#subject h2")).to_have_text(name)


def strike(page, name, at, damage, kind=None):
    """Target, location on the figure, damage."""
    choose(page, name)
    if at:
        page.locator(f"#body [data-at={at}] .name").click()
    if kind:
        field(page, "type").select_option(kind)
    page.locator("#blow [name=damage]").fill(damage)
    page.keyboard.press("Enter")
    expect(page.locator("#blow [name=damage]")).to_have_value("")


def from_menu(page, place, name):
    """Presses what is so named in `.tools` or `#subject`, whichever of its menus holds it, if any."""
    scope = page.locator(".toolbar" if place == ".tools" else place)
    reach(scope.locator("button, a").filter(has_text=re.compile(rf"^\s*{re.escape(name)}\s*$")).first).click()
    settle(page)
