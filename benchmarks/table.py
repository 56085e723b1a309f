"""From the GM's tap to every player's fresh view, beside a bare request to the same server.

The clients do what the pages do, over plain sockets so that they take little of the machine: the GM posts a
blow and fetches their screen; each player hears the bell and fetches their view.
"""

import asyncio
import os
import tempfile
import time
from contextlib import AsyncExitStack, ExitStack, closing
from pathlib import Path
from statistics import median, quantiles
from urllib.parse import urlencode

from balafre.campaign import invites
from balafre.campaign.commands import Add, Heal, Hit, Turn
from balafre.campaign.journal import Journal
from balafre.rules.ruleset.loading import preset
from tests.table import Served

PLAYERS, CAST = 8, 40
SIZES = (100, 10_000)
TAPS, WARM_UP = 300, 10


def build(path, entries):
    """A cast that has fought for that many entries. Returns the players' ids and tokens."""
    with closing(Journal.create(path, preset("pools"))) as journal, journal.writing():
        journal.play(Add(name="Player", con=1000, armour="mail-gambeson", count=PLAYERS))
        journal.play(Add(name="Knight", con=1000, armour="plate", npc=True, count=8))
        journal.play(Add(name="Brigand", con=1000, minor=True, count=CAST - PLAYERS - 8))
        names = [each.name for each in journal.state.cast.values()]
        for number in range(entries - 3):
            name = names[number // 3 % CAST]
            deeds = (Hit((name,), "1d4", "slashing"), Heal(name, 2), Turn())
            journal.play(deeds[number % 3], seed=number)
        return {key: invites.invite(journal, key) for key in list(journal.state.cast)[:PLAYERS]}


class Client:
    def __init__(self, table, token):
        self.port, self.token = table.port, token

    async def __aenter__(self):
        self.reader, self.writer = await asyncio.open_connection("127.0.0.1", self.port)
        return self

    async def __aexit__(self, *_):
        self.writer.close()

    async def begin(self, path, body=None, method=None):
        method = method or ("GET" if body is None else "POST")
        head = f"{method} {path} HTTP/1.1\r\nhost: 127.0.0.1:{self.port}\r\n"
        head += f"authorization: Bearer {self.token}\r\ncontent-length: {len(body or '')}\r\n\r\n"
        self.writer.write((head + (body or "")).encode())
        headers = (await self.reader.readuntil(b"\r\n\r\n")).decode().lower()
        assert headers.startswith("http/1.1 20"), headers
        return headers

    async def ask(self, path, body=None):
        length = (await self.begin(path, body)).split("content-length: ")[1].split()[0]
        return await self.reader.readexactly(int(length))

    async def bell(self):
        await self.reader.readuntil(b"event: change")


class Screen:
    async def open(self, stack, table, token, base):
        self.base, self.shown = base, None
        self.pages, self.events = [await stack.enter_async_context(Client(table, token)) for _ in range(2)]
        await self.events.begin(f"{base}/events")
        await self.refresh()
        return self

    async def refresh(self):
        await self.events.bell()
        before, self.shown = self.shown, await self.pages.ask(f"{self.base}/view")
        assert self.shown != before
        return time.perf_counter()


class Party:
    async def open(self, stack, table, tokens):
        self.targets, self.taps, self.bare, self.own = list(tokens), [], [], []
        self.hand = await stack.enter_async_context(Client(table, table.token))
        self.gm = await Screen().open(stack, table, table.token, "/gm")
        self.players = [
            await Screen().open(stack, table, token, table.client().get(f"/join/{token}").headers["location"])
            for token in tokens.values()
        ]
        return self

    async def tap(self, number):
        """The blow falls on all eight players, so that each of them has something new to fetch."""
        blow = {"kind": "blow", "who": self.targets, "damage": 3, "type": "slashing", "request": number}
        start = time.perf_counter()
        _, own, *fresh = await asyncio.gather(
            self.hand.ask("/gm/do", urlencode(blow, doseq=True)),
            *(screen.refresh() for screen in (self.gm, *self.players)),
        )
        self.taps.append(max(fresh) - start)
        self.own.append(own - start)
        await asyncio.sleep(0.02)
        start = time.perf_counter()
        await self.hand.begin("/openapi.json", method="OPTIONS")
        self.bare.append(time.perf_counter() - start)


async def measure(tables):
    """Taps alternate between the servers, so that a busy moment weighs on both alike."""
    async with AsyncExitStack() as stack:
        parties = [await Party().open(stack, table, tokens) for table, tokens in tables]
        for number in range(WARM_UP + TAPS):
            for party in parties:
                await party.tap(number)
    return parties


def p95(seconds):
    return 1000 * quantiles(seconds[WARM_UP:], n=20)[-1]


def main():
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        os.environ["BALAFRE_HOME"] = folder
        seats = {(path := Path(folder) / f"{size}.balafre"): build(path, size) for size in SIZES}
        parties = asyncio.run(measure([(stack.enter_context(Served(path)), seats[path]) for path in seats]))
    print("| Entries at the start | Every player, median | Every player, p95 | GM, p95 | Bare request, p95 |")
    print("|---|---|---|---|---|")
    for size, party in zip(SIZES, parties, strict=True):
        figures = (1000 * median(party.taps[WARM_UP:]), p95(party.taps), p95(party.own), p95(party.bare))
        print(f"| {size:,} | " + " | ".join(f"{figure:.1f} ms" for figure in figures) + " |")
    ratio = p95(parties[1].taps) / p95(parties[0].taps)
    print(f"\np95 at {SIZES[1]:,} entries over p95 at {SIZES[0]}: {ratio:.2f} (target: at most 1.5)")


if __name__ == "__main__":
    main()
