"""Takes the pictures of the table that the README and the guide show, best with P052 and Noto Sans."""

import io
import re
import tempfile
from pathlib import Path

from PIL import Image, ImageDraw
from playwright.sync_api import sync_playwright

from tests import chromium
from tests.browser.screens import PHONE, Screens, choose, member
from tests.table import Served

WIDTH, HEIGHT, GAP, FRAME = 1366, 860, 28, 10


def photograph(screens, table, language):
    table.gm.post(f"/campaigns/demo?lang={language}", data={"edition": "pools"})
    gm = screens.open(table.link, {"viewport": {"width": WIDTH, "height": HEIGHT}}, language)
    gm.locator("#hints button").click()
    gm.locator("#prepared-later summary").click()
    gm.locator("lab-badge .danger:not(.pending, .unknown)").wait_for(timeout=180_000)
    choose(gm, "Mordrec")
    gm.locator("#body [data-at=left-forearm] .name").click()
    gm.locator("#blow [name=damage]").fill("11")
    gm.wait_for_selector("#blow .preview:not([aria-busy]) .steps")
    gm.mouse.move(0, 0)
    key = member(gm, "Bastien").get_attribute("data-who")
    table.gm.post("/gm/invite", data={"who": key})
    link = re.search(r'href="(http\S+)"', table.gm.get(f"/gm/dialog/players?who={key}").text)[1]
    size = {"width": 360, "height": HEIGHT - 2 * FRAME}
    phone = screens.open(link, PHONE | {"viewport": size}, language, color_scheme="dark")
    gm.wait_for_timeout(500)
    return [Image.open(io.BytesIO(page.screenshot())) for page in (gm, phone)]


def side_by_side(gm, phone):
    picture = Image.new("RGBA", (WIDTH + GAP + phone.width + 2 * FRAME, HEIGHT))
    picture.paste(gm)
    ImageDraw.Draw(picture).rounded_rectangle((WIDTH + GAP, 0, picture.width, HEIGHT), 24, "#55504b")
    picture.paste(phone, (WIDTH + GAP + FRAME, FRAME))
    return picture


def main():
    with sync_playwright() as playwright:
        browser = chromium.launch(playwright, "--disable-lcd-text")
        for language in ("en", "fr"):
            with tempfile.TemporaryDirectory() as home, Served(env={"BALAFRE_HOME": home}) as table:
                screens = Screens(browser)
                picture = side_by_side(*photograph(screens, table, language))
                picture.save(Path(__file__).with_name(f"table-{language}.png"), optimize=True)
                screens.close()


if __name__ == "__main__":
    main()
