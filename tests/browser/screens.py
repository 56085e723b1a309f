"""Pages in Chromium, and what a user does with them."""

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


class Screens:
    def __init__(self, browser):
        self.browser, self.contexts, self.faults = browser, [], []

    def open(self, link, device=LAPTOP, locale="en-GB", **options):
        context = self.browser.new_context(locale=locale, reduced_motion="reduce", **device, **options)
        self.contexts.append(context)
        context.set_default_timeout(15_000)
        own = urlsplit(link).netloc
        context.on(
            "request", lambda sent: urlsplit(sent.url).netloc in (own, "") or self.faults.append(sent.url)
        )
        context.on("weberror", lambda thrown: self.faults.append(str(thrown.error)))
        context.on("console", lambda said: "Security Policy" in said.text and self.faults.append(said.text))
        page = context.new_page()
        page.goto(link)
        return page

    def close(self):
        for context in self.contexts:
            context.close()
        assert self.faults == []


def violations(page):
    """What axe finds, and whether the page spills sideways."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(f"() => {{ {Axe().axe_script} }}")
    found = page.evaluate(RUN_AXE, AXE)
    spills = page.evaluate("document.documentElement.scrollWidth") > page.viewport_size["width"]
    return found + ["the page scrolls sideways"] * spills


def press(scope, name):
    """Waits out the double-tap guard afterwards, as a hand does."""
    button = scope.get_by_role("button", name=name, exact=True).first
    button.click()
    button.page.mouse.move(0, 0)
    button.page.wait_for_timeout(460)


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
        page.locator("#blow [name=type]").select_option(kind)
    page.locator("#blow [name=damage]").fill(damage)
    page.keyboard.press("Enter")
    expect(page.locator("#blow [name=damage]")).to_have_value("")


def from_menu(page, menu, name):
    page.locator(f"{menu} .menu summary").click()
    page.locator(f"{menu} .menu").get_by_text(name, exact=True).click()
