import queue
import threading
from contextlib import closing, suppress

import httpx

from balafre.campaign.journal import Journal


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
