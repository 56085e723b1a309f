import html
import queue
import re
import threading
from contextlib import ExitStack, closing, suppress
from functools import cache

import httpx
from anyio.from_thread import start_blocking_portal
from litestar.datastructures import State

from balafre.campaign.journal import Journal
from balafre.web.app import application
from balafre.web.server.network import Network
from balafre.web.server.request_guard import RequestGuard
from balafre.web.server.server_state import ServerState
from balafre.web.server.table import Table
from tests.table import Served


def token_of(cli, name):
    return cli.json("invite", name)["path"].rpartition("/")[2]


def seated(table, token):
    """A client that has followed a link, as a browser does, and the address it was led to."""
    client = table.client()
    return client, client.get(f"/join/{token}").headers["location"]


def keys(table):
    """The ids by which the GM's forms name characters."""
    with closing(Journal.open(table.path)) as journal:
        return {character.name: str(key) for key, character in journal.state.cast.items()}


def do(table, kind, **fields):
    return table.gm.post("/gm/do", data={"kind": kind, **fields})


class Listener:
    """The `change` events of a stream that was open when this was made."""

    def __init__(self, client, path):
        self._changes = queue.Queue()
        threading.Thread(target=self._listen, args=(client, path), daemon=True).start()
        assert self.rang()

    def _listen(self, client, path):
        with suppress(httpx.HTTPError), client.stream("GET", path) as response:
            for line in response.iter_lines():
                if line == "event: change":
                    self._changes.put(line)

    def rang(self, within=15):
        with suppress(queue.Empty):
            return bool(self._changes.get(timeout=within))
        return False


class _Calling(httpx.BaseTransport):
    """Hands requests to an application that runs on the loop of `portal`."""

    def __init__(self, app, portal):
        self._app, self._portal = httpx.ASGITransport(app), portal

    async def _answer(self, request):
        answer = await self._app.handle_async_request(request)
        return httpx.Response(answer.status_code, headers=answer.headers, content=await answer.aread())

    def handle_request(self, request):
        return self._portal.call(self._answer, request)


@cache
def _application():
    return application(None)


class Inside(Served):
    """A table in this process, which starts at once. One at a time; it has no event streams."""

    origin = "http://127.0.0.1:8765"

    def start(self):
        self.table, self.server = Table("t" * 32, self.path, "en"), ServerState(Network(port=8765))
        if self.path:
            self.table.open(self.path)
        _application().state = State({"table": self.table, "server": self.server})
        self._running, guarded = ExitStack(), RequestGuard(_application(), self.server.network)
        self._transport = _Calling(guarded, self._running.enter_context(start_blocking_portal()))
        self.token, self.port = self.table.gm_token, self.server.network.port
        self.gm = self.client(self.token)
        return self

    def stop(self, kill=False):
        self._running.close()
        self.table.close()
        return ""

    def client(self, token=None):
        headers = {"authorization": f"Bearer {token}"} if token else {}
        return httpx.Client(base_url=self.origin, headers=headers, transport=self._transport, trust_env=False)


def text_of(markup, element):
    """What is written in the section with that id, in single spaces."""
    found = re.search(rf'<(\w+) id="{element}".*?</\1>', markup, re.S)
    return " ".join(html.unescape(re.sub(r"<.*?>", " ", found[0])).split()) if found else ""
