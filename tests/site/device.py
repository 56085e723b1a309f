"""A GM's Chromium with a profile on disk, which can be killed and started again."""

import os
import signal
from contextlib import suppress
from urllib.parse import urlsplit

from playwright.sync_api import Error, expect

from tests import chromium
from tests.browser.screens import HAND, LAPTOP, press

STARTING = 60_000


class Device:
    """`faults` gathers scripts' errors, requests outside the site, and what Python complains of."""

    def __init__(self, playwright, profile, address, **options):
        self.address, self.faults = address, []
        features = f"--disable-features={','.join(chromium.FEATURES_OFF)}"
        options = {"locale": "fr-FR", "reduced_motion": "reduce", **LAPTOP, **options}
        self._launch = lambda: playwright.chromium.launch_persistent_context(
            profile, executable_path=chromium.on_path(), args=[*chromium.FLAGS, features], **options
        )
        self.start()

    def start(self):
        self.context = context = self._launch()
        context.set_default_timeout(30_000)
        context.add_init_script(HAND)
        context.on("request", self._watch)
        context.on("weberror", lambda thrown: self.faults.append(str(thrown.error)))
        context.on("console", self._listen)

    def _watch(self, request):
        if urlsplit(request.url).netloc and not request.url.startswith(self.address):
            self.faults.append(request.url)

    def _listen(self, message):
        if "Security Policy" in message.text or (message.type == "warning" and not message.page):
            self.faults.append(message.text)

    def open(self, path=""):
        """A new tab, once it has got past the loading page."""
        page = self.context.new_page()
        page.goto(self.address + path, wait_until="commit")
        expect(page.locator(".masthead")).to_be_visible(timeout=STARTING)
        page.wait_for_load_state()
        return page

    def kill(self):
        """Every process of this browser at once, as a power cut would."""
        session = self.context.browser.new_browser_cdp_session()
        for process in session.send("SystemInfo.getProcessInfo")["processInfo"]:
            with suppress(ProcessLookupError):
                os.kill(process["id"], signal.SIGKILL)
        self.close()

    def close(self):
        with suppress(Error):
            self.context.close()

    def stop_worker(self, page):
        """As a browser does with one that is idle."""
        session = self.context.new_cdp_session(page)
        session.send("ServiceWorker.enable")
        session.send("ServiceWorker.stopAllWorkers")

    def bring(self, page, path):
        """Imports that campaign file, from the Campaigns page."""
        page.goto(f"{self.address}campaigns")
        if page.locator("#keeping").count():
            press(page, "Ce n’est pas une fenêtre privée")
            expect(page.locator("#keeping")).to_have_count(0)
        form = page.locator("form[action$='/campaigns/import']")
        page.locator("details", has=form).locator("summary").click()
        form.locator("[type=file]").set_input_files(path)
        form.locator("button.strong").click()
        page.wait_for_url(self.address, timeout=STARTING)
