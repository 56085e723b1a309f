"""The static site in Chromium: its size, its start beside Pyodide's own, a blow beside the installed table's.

Pyodide is npm's, in a bare page. Each is timed from the navigation, with its files in the browser's cache.
A blow is timed from Enter to the paint, among 40 characters. Turns alternate, so that noise weighs on all.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path
from statistics import median
from time import perf_counter

from playwright.sync_api import sync_playwright

from distribution import static_site
from distribution.serve_site import serving
from tests.browser.screens import choose
from tests.site.device import Device
from tests.table import Served

STARTS, BLOWS, WARM_UP = 3, 25, 5
_BARE = """<link rel="icon" href="data:,"><script type="module">
import { loadPyodide } from "./pyodide.mjs";
document.title = (await loadPyodide()).runPython("'ready'");
</script>"""
# The frame that holds a change has been painted by the time a task queued from its callback runs.
_NEXT_PAINT = """() => {
  const gauge = () => document.querySelector("#subject .hp").textContent;
  const before = gauge();
  let tapped;
  addEventListener("keydown", () => (tapped = performance.now()), { capture: true, once: true });
  window.painted = new Promise((resolve) => {
    new MutationObserver((_, observer) => {
      if (gauge() === before) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - tapped)));
    }).observe(document.querySelector("main"), { subtree: true, childList: true, characterData: true });
  });
}"""


def campaign(folder, entries):
    lines = ["add Hero --con 1000 --armour mail-gambeson --count 8", "add Foe --con 1000 --npc --count 32"]
    for number in range(entries - len(lines)):
        name = f"'Foe {number // 3 % 32 + 1}'"
        lines.append((f"hit {name} 1d4 --type slashing", f"heal {name} 2", "turn")[number % 3])
    path, env = folder / f"{entries}.balafre", os.environ | {"BALAFRE_HOME": str(folder)}
    for words, script in ((["new"], ""), (["run", "-"], "\n".join(lines))):
        command = [sys.executable, "-m", "balafre", "--file", path, "--seed", "1", *words]
        subprocess.run(command, input=script, text=True, env=env, check=True, capture_output=True)
    return path


def starts(device, bare):
    """Milliseconds to the GM's screen with the worker stopped, and to Pyodide's first answer."""
    page = device.open()
    page.goto(bare)
    for _ in range(STARTS):
        page.wait_for_function("document.title === 'ready'")
        device.stop_worker(page)
        start = perf_counter()
        page.goto(device.address, wait_until="commit")
        page.locator("#subject h2").wait_for()
        ours = perf_counter() - start
        device.stop_worker(page)
        start = perf_counter()
        page.goto(bare, wait_until="commit")
        page.wait_for_function("document.title === 'ready'")
        yield 1000 * ours, 1000 * (perf_counter() - start)
    page.close()


def blow(page):
    page.locator("#blow [name=damage]").fill("9")
    page.wait_for_timeout(200)
    page.evaluate(_NEXT_PAINT)
    page.keyboard.press("Enter")
    return page.evaluate("painted")


def main():
    static_site.build()
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright, ExitStack() as stack:
        folder = Path(name)
        short, long = (campaign(folder, entries) for entries in (100, 10_000))
        shutil.copytree(static_site.PYODIDE, folder / "bare")
        (folder / "bare" / "index.html").write_text(_BARE)
        bare = stack.enter_context(serving(folder=folder / "bare"))
        site = stack.enter_context(serving(folder=static_site.SITE))
        devices, pages = [], []
        for path in (short, long):
            devices.append(stack.enter_context(closing(Device(playwright, folder / path.stem, site))))
            pages.append(devices[-1].open())
            devices[-1].bring(pages[-1], path)
        env = {"BALAFRE_HOME": name, "BALAFRE_BACKGROUND": "off"}
        link = stack.enter_context(Served(short, env=env)).link
        pages.append(stack.enter_context(closing(Device(playwright, folder / "installed", link))).open())
        for page in pages:
            choose(page, "Hero 1")
        rounds = [[blow(page) for page in pages] for _ in range(WARM_UP + BLOWS)]
        here, at_length, installed = map(median, zip(*rounds[WARM_UP:], strict=True))
        for page in pages:
            page.close()
        ours, pyodide = map(median, zip(*starts(devices[0], bare), strict=True))
    print(f"The site, compressed: {static_site.compressed_size() / 1e6:.1f} MB (target: at most 16)\n")
    print("| Median | The site | Against | Ratio | Target |\n|---|---|---|---|---|")
    for label, figure, other, target in (
        ("A warm start, against Pyodide's own", ours, pyodide, 2.5),
        ("A blow, against the installed table's", here, installed, 1.5),
        ("A blow at 10,000 entries, against 100", at_length, here, 1.5),
    ):
        print(f"| {label} | {figure:.0f} ms | {other:.0f} ms | {figure / other:.2f} | at most {target} |")


if __name__ == "__main__":
    main()
