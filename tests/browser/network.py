"""A bad network between a page and the table, for the requests that write."""

import re

from playwright.sync_api import expect

# Retries and enquiries come twenty times as fast. Longer waits, as for a message to go, are left alone.
_SOONER = """(() => {
  const wait = setTimeout;
  window.setTimeout = (work, delay = 0, ...more) => wait(work, delay <= %d ? delay / %d : delay, ...more);
})()"""
HURRY = _SOONER % (1000, 20)
NO_LONG_WAIT_ENDS = """(() => {
  const wait = setTimeout;
  window.setTimeout = (work, delay = 0, ...more) => delay <= 1000 && wait(work, delay, ...more);
})()"""
SAYS = """words => [...document.querySelectorAll("#toast, .said, .fault")].some(
  said => said.checkVisibility() && said.textContent.includes(words)
)"""
COUNTED, NOT_COUNTED = "Your action did count, once.", "it did not count"


class Network:
    """`fault(route)` handles each request that writes. While `cut`, the page learns nothing of their fate."""

    def __init__(self, page):
        self.page, self.fault, self.cut, self._enquiries = page, None, False, None
        page.add_init_script(HURRY)
        page.evaluate(HURRY)
        page.route(re.compile(r"^(?!.*/(static/|dialog/|view|events|preview|dangers))"), self._carry)

    def _carry(self, route):
        request = route.request
        if "/requests/" in request.url and self.cut:
            route.abort()
        elif "/requests/" in request.url and self._enquiries is not None:
            self._enquiries.append(route)
        elif self.fault and "x-request" in request.headers:
            self.fault(route)
        else:
            route.continue_()

    def says(self, words):
        self.page.wait_for_function(SAYS, arg=words, polling=20)

    def hush(self):
        self.page.evaluate("document.querySelectorAll('#toast p, .said p').forEach(said => said.remove())")

    def lose_request(self, press):
        """Once the screen has said that it did not count, the request arrives after all. Gives its answer."""
        lost = []
        self.hush()
        self.fault = lambda route: (lost.append(route.request), route.abort())
        press()
        self.says(NOT_COUNTED)
        self.fault = None
        return lost[0], self.page.request.fetch(lost[0])

    def lose_reply(self, press, after_each):
        """The request arrives twice and no reply comes back. Gives both, each with `after_each()`."""
        replies = []

        def repeat(route):
            if not replies:
                for _ in range(2):
                    reply = route.fetch()
                    replies.append((reply.status, reply.text(), after_each()))
                held, self._enquiries = self._enquiries, None
                for enquiry in held:
                    enquiry.continue_()
            route.abort()

        self.hush()
        self.fault, self._enquiries = repeat, []
        press()
        self.says(COUNTED)
        self.fault = None
        return replies

    def delay(self, press):
        """Gives the request, on its way until its `continue_()`."""
        held = []
        self.fault = held.append
        press()
        expect(self.page.locator(".under-way")).to_be_visible()
        self.fault = None
        (route,) = held
        return route


def hasten(page):
    """It gives up on a stream, polls and turns grey ten times as fast."""
    page.add_init_script(script := _SOONER % (3000, 10))
    page.evaluate(script)
