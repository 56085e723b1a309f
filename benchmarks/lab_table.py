"""The lab's first answer at a new table, and what getting ready for it costs the table.

Each table is a new install: its own data folder, and no compiled simulator. While it is half a minute old
the GM strikes blows; then, in Chromium, they ask how dangerous the fight is.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median
from time import monotonic, sleep
from typing import NamedTuple

from playwright.sync_api import sync_playwright

from benchmarks.lab_ratios import row, timed
from tests import chromium
from tests.table import Served

OPEN_SECONDS = 30
# The simulator is being compiled over these seconds of the table's life, if it is warmed up.
BLOWS_FROM, BLOWS_UNTIL, BETWEEN_BLOWS = 4, 9, 0.05
LATER_ANSWERS = 5
CAST = """
add Sergent --con 14 --armour plate --skill 65 --damage 2d6+2 --type slashing
add Piquier --count 3 --con 12 --armour mail-gambeson --skill 55 --damage 2d6 --type piercing
add Chef --npc --con 15 --armour brigandine --shield 10 --skill 75 --damage 2d6+3 --type blunt
add Brigand --npc --count 3 --con 12 --armour leather --skill 65 --damage 2d6+2 --type slashing
"""


class Evening(NamedTuple):
    """In seconds. `first` and `later` run from the tap to the danger on screen."""

    start: float
    blow: float
    first: float
    later: float


def tap_to_danger(page, table) -> float:
    page.goto(table.origin)
    link = page.locator("a[href='/lab?ask=danger']").first

    def ask():
        link.evaluate("link => link.click()")
        page.wait_for_function("document.querySelector('[data-danger]')", timeout=120_000)

    return timed(ask)[0]


def evening(browser, **settings: str) -> Evening:
    with tempfile.TemporaryDirectory() as folder:
        env = {"BALAFRE_HOME": folder, "NUMBA_CACHE_DIR": f"{folder}/compiled", **settings}
        path = Path(folder) / "campaign.balafre"
        for words, lines in ((["new"], ""), (["run", "-"], CAST)):
            command = [sys.executable, "-m", "balafre", "--file", path, *words]
            subprocess.run(
                command, input=lines, text=True, env=os.environ | env, check=True, capture_output=True
            )
        start, table = timed(Served(path, env=env).start)
        opened, blows = monotonic(), []
        try:
            with browser.new_context(bypass_csp=True) as context:
                page = context.new_page()
                sleep(BLOWS_FROM)
                while monotonic() < opened + BLOWS_UNTIL:
                    blows.append(
                        timed(lambda: table.play("hit", targets=["Chef"], damage=3, type="blunt"))[0]
                    )
                    table.play("undo")
                    sleep(BETWEEN_BLOWS)
                page.goto(table.link)
                sleep(max(0, opened + OPEN_SECONDS - monotonic()))
                first, *later = (tap_to_danger(page, table) for _ in range(1 + LATER_ANSWERS))
        finally:
            table.stop()
    return Evening(start, median(blows), first, median(later))


def report(runs: int) -> None:
    kinds = [{"BALAFRE_BACKGROUND": "on"}, {"BALAFRE_BACKGROUND": "off"}]
    with sync_playwright() as playwright:
        browser = chromium.launch(playwright)
        rounds = [[evening(browser, **kind) for kind in kinds] for _ in range(runs)]
    warmed, cold = (Evening(*map(median, zip(*each, strict=True))) for each in zip(*rounds, strict=True))
    row("The first danger at a new table, after 30 s", warmed.first, "a later one", warmed.later, most=1.5)
    row("The table's start", warmed.start, "with no warming up", cold.start, most=1.1)
    row("A blow while the simulator compiles", warmed.blow, "with no warming up", cold.blow, most=1.1)
