"""From the GM's tap to every player's fresh view: with a short past, a long one, and a crowd.

The clients do what the pages do, over plain sockets so that they take little of the machine: the GM posts a
blow and fetches their screen; each player gets their view with the event, or fetches it when the event is
bare. Then the same in Chromium, to the paint. `python -m benchmarks.table TAPS` takes fewer taps.
"""

import asyncio
import os
import re
import subprocess
import sys
import tempfile
import time
from contextlib import AsyncExitStack, ExitStack
from pathlib import Path
from statistics import median, quantiles
from typing import NamedTuple
from urllib.parse import urlencode

from playwright.sync_api import sync_playwright

from balafre.web.server.streams import PROBATION_SECONDS
from tests import chromium
from tests.browser.screens import PHONE, Screens, choose
from tests.table import Served

NPCS, KNIGHTS = 32, 8
TAPS, WARM_UP = int(sys.argv[1]) if sys.argv[1:] else 150, 10


class Case(NamedTuple):
    label: str
    entries: int = 100
    players: int = 8


CASES = (
    Case("100 entries"),
    Case("10,000 entries", entries=10_000),
    Case("80 players, 100 entries", players=80),
)


def script(case):
    """A cast that has fought for that many entries. Every hundredth leaves a player a scar."""
    counts = {"Player": case.players, "Knight": KNIGHTS, "Brigand": NPCS - KNIGHTS}
    names = [f"'{name} {number + 1}'" for name, count in counts.items() for number in range(count)]
    lines = [
        f"add Player --con 1000 --armour mail-gambeson --count {counts['Player']}",
        f"add Knight --con 1000 --armour plate --npc --count {counts['Knight']}",
        f"add Brigand --con 1000 --minor --count {counts['Brigand']}",
    ]
    last = [f"weapon {name} Sword --skill 60 --damage 2d6 --type slashing" for name in names[:8]]
    last += [f"effect {' '.join(names[: case.players + KNIGHTS])} Blessing --turns 50 --penalty -10"]
    last += ["order Knight Player", "next"]
    while (number := len(lines)) < case.entries - len(last):
        name, scarred = names[number // 3 % len(names)], names[number // 100 % case.players]
        if number % 100 == 3:
            lines += [
                f"hit {scarred} 600 --type fire --at left-hand",
                f"heal {scarred} 600 --at left-hand --both",
            ]
        else:
            lines.append((f"hit {name} 1d4 --type slashing", f"heal {name} 2", "turn")[number % 3])
    return "\n".join(lines + last)


def served(case, folder, **env):
    folder.mkdir()
    env |= {"BALAFRE_HOME": str(folder), "BALAFRE_BACKGROUND": "off"}
    path = folder / "campaign.balafre"
    for words, lines in ((["new"], ""), (["run", "-"], script(case))):
        command = [sys.executable, "-m", "balafre", "--file", path, "--seed", "1", *words]
        subprocess.run(command, input=lines, text=True, env=os.environ | env, check=True, capture_output=True)
    return Served(path, env=env)


def invite(table, players):
    """The tokens of those who came first, by id."""
    tokens = {}
    for key in sorted({int(key) for key in re.findall(r'data-who="(\d+)"', table.gm.get("/").text)})[
        :players
    ]:
        table.gm.post("/gm/invite", data={"who": key})
        tokens[key] = re.search(r"/join/([\w-]+)", table.gm.get(f"/gm/dialog/players?who={key}").text)[1]
    return tokens


class Client:
    def __init__(self, table, token):
        self.port, self.token = table.port, token

    async def __aenter__(self):
        self.reader, self.writer = await asyncio.open_connection("127.0.0.1", self.port, limit=2**22)
        return self

    async def __aexit__(self, *_):
        self.writer.close()

    async def begin(self, path, body=None, method=None):
        if self.reader.at_eof():
            await self.__aexit__()
            await self.__aenter__()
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

    async def event(self):
        await self.reader.readuntil(b"event: change")
        return await self.reader.readuntil(b"\r\n\r\n")


class Screen:
    async def open(self, stack, table, token, base):
        self.base, self.shown = base, None
        self.pages, self.events = [await stack.enter_async_context(Client(table, token)) for _ in range(2)]
        await self.events.begin(f"{base}/events")
        await self.events.event()
        return self

    async def refresh(self):
        before, self.shown = self.shown, await self.events.event()
        if b"data: <" not in self.shown:
            self.shown = await self.pages.ask(f"{self.base}/view")
        assert self.shown != before
        return time.perf_counter()


class Party:
    async def open(self, stack, table, tokens):
        self.targets, self.taps, self.bare, self.own = list(tokens), [], [], []
        self.hand = await stack.enter_async_context(Client(table, table.token))
        self.gm = await Screen().open(stack, table, table.token, "/gm")
        with table.client() as browser:
            bases = {token: browser.get(f"/join/{token}").headers["location"] for token in tokens.values()}
        self.players = [await Screen().open(stack, table, token, base) for token, base in bases.items()]
        return self

    async def tap(self, number):
        """The blow falls on all the players, so that each of them has something new to show."""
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
    """Taps alternate between the servers, so that a busy moment weighs on all alike."""
    async with AsyncExitStack() as stack:
        parties = [await Party().open(stack, table, tokens) for table, tokens in tables]
        await asyncio.sleep(PROBATION_SECONDS)
        for number in range(WARM_UP + TAPS):
            for party in parties:
                await party.tap(number)
    return parties


# The frame that holds a change has been painted by the time a task queued from its callback runs.
_TIME_PAINTS = """() => {
    const now = () => performance.timeOrigin + performance.now();
    window.painted = [];
    addEventListener("keydown", ({ key }) => key === "Enter" && (window.tapped = now()), true);
    const gauge = () => document.querySelector(".gauge .hp").textContent;
    let shown = gauge();
    new MutationObserver(() => {
        if (shown === (shown = gauge())) return;
        requestAnimationFrame(() => setTimeout(() => painted.push(now())));
    }).observe(document.querySelector("main"), { subtree: true, childList: true, characterData: true });
}"""


class Pair:
    """The GM's screen and the victim's phone, with the seconds that each took from Enter to the paint."""

    def __init__(self, screens, table, tokens):
        self.gm = screens.open(table.link)
        self.phone = screens.open(f"{table.origin}/join/{tokens[min(tokens)]}", PHONE)
        self.phones, self.own = [], []
        choose(self.gm, "Player 1")
        for page in (self.gm, self.phone):
            page.evaluate(_TIME_PAINTS)

    def tap(self, number):
        self.gm.locator("#blow [name=damage]").fill("5")
        self.gm.wait_for_timeout(400)
        self.gm.keyboard.press("Enter")
        self.gm.wait_for_timeout(300)
        for page, times in ((self.phone, self.phones), (self.gm, self.own)):
            painted = page.wait_for_function("number => painted[number]", arg=number).json_value()
            times.append((painted - self.gm.evaluate("tapped")) / 1000)


def to_the_paint(tables, taps):
    with sync_playwright() as playwright:
        screens = Screens(chromium.launch(playwright))
        pairs = [Pair(screens, table, tokens) for table, tokens in tables]
        pairs[0].gm.wait_for_timeout(1000 * PROBATION_SECONDS)
        for number in range(WARM_UP + taps):
            for pair in pairs:
                pair.tap(number)
        screens.close()
    return pairs


def p95(seconds):
    return 1000 * quantiles(seconds[WARM_UP:], n=20)[-1]


def row(label, taps, *others):
    figures = (1000 * median(taps[WARM_UP:]), *map(p95, (taps, *others)))
    return f"| {label} | " + " | ".join(f"{figure:.1f} ms" for figure in figures) + " |"


def main():
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        tables = [
            stack.enter_context(served(case, Path(folder, str(rank)))) for rank, case in enumerate(CASES)
        ]
        seated = [(table, invite(table, case.players)) for table, case in zip(tables, CASES, strict=True)]
        short, long = parties = asyncio.run(measure(seated[:-1]))
        parties = [*parties, *asyncio.run(measure(seated[-1:]))]
        print("| Table | Every player, median | Every player, p95 | GM, p95 | Bare request, p95 |")
        print("|---|---|---|---|---|")
        for case, party in zip(CASES, parties, strict=True):
            print(row(case.label, party.taps, party.own, party.bare))
        print(
            f"\np95 at 10,000 entries over 100: {p95(long.taps) / p95(short.taps):.2f} (target: at most 1.5)"
        )
        print(
            "\n| Tap to paint, in Chromium | GM, median | GM, p95 | Phone, p95 |\n|---|---|---|---|",
            flush=True,
        )
        (pair,) = to_the_paint(seated[:1], TAPS // 4)
        print(row(CASES[0].label, pair.own, pair.phones))


if __name__ == "__main__":
    main()
