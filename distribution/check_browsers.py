"""`make check-browsers`: the GM's and a player's main jobs in Firefox and WebKit, with pictures in `build/`.

`ARGS=webkit` runs one of them. WebKitGTK is the engine of Safari, not Safari itself.
"""

import os
import sys
import tempfile
from pathlib import Path

from selenium.webdriver import ActionChains, Keys

from distribution import site_evening
from distribution.browsers import Screen, firefox, webkit
from distribution.installed import Installed, Table
from distribution.tools import ROOT, passed

BROWSERS = {"firefox": firefox, "webkit": webkit}
# CON 12 gives 39 PV, and 9 lost at the abdomen then bleed 1 a turn. A brigand has 26 PV, and dies at −8.
_ROSTER = """Nom;CON;Genre;Figurant;Nombre;Rencontre;Armes
Aude;12;F;;;;épée 80 % 2d6 tranchant
Brigand;8;;oui;2;Le gué;gourdin 50 % 1d6 contondant
"""


def from_menu(gm: Screen, dialog: str) -> None:
    gm.tap(".tools .menu summary", "Outils")
    gm.tap(f".tools .menu [data-dialog^={dialog}]")


def prepare(gm: Screen, table: Table, folder: Path) -> None:
    gm.open(table.link)
    gm.look("campaigns")
    gm.type("[action='/campaigns/new'] [name=name]", "Soirée d’été" + Keys.ENTER)
    gm.tap(".welcome [data-dialog^=import]")
    (roster := folder / "liste.csv").write_text(_ROSTER, "cp1252")
    gm.see("dialog [type=file]").send_keys(str(roster))
    gm.see("dialog .roster", "Brigand 2")
    gm.look("import")
    gm.tap("dialog footer button")
    gm.see("#subject h2", "Aude")
    gm.tap(".tools > [data-dialog^=add]")
    gm.type("dialog [name=name]", "Bastien")
    gm.type("dialog [name=con]", "10" + Keys.ENTER)
    gm.see("#subject h2", "Bastien")
    gm.tap("button", "Lancer : Le gué")
    gm.see("h1", "Le gué")


def strike_and_correct(gm: Screen) -> None:
    gm.choose("Aude")
    gm.tap("#body [data-at=abdomen] .name")
    gm.type("#blow [name=damage]", "5")
    gm.see("#blow .preview", "34")
    gm.tap("#strike")
    gm.see(".member", "34/39")
    gm.tap("#undo")
    gm.see(".member", "39/39")
    gm.tap("#redo")
    gm.see(".member", "34/39")
    gm.tap(".entry[data-kind=hit] summary")
    gm.tap(".entry [data-dialog^=amend]")
    gm.type("dialog [name=damage]", "9")
    gm.see("dialog table", "30/39")
    gm.look("correction")
    gm.tap("dialog footer button")
    gm.see(".member", "30/39")
    gm.tap("#end-turn")
    gm.see(".member", "29/39")


def reorder(gm: Screen) -> None:
    held, first = gm.see(".member", "Bastien"), gm.see(".member", "Aude")
    drag = ActionChains(gm.driver).click_and_hold(held).move_by_offset(0, -12)
    drag.move_to_element_with_offset(first, 0, -12).pause(0.2).release().perform()
    gm.see(".entry", "Bastien, Aude")
    for name in ("Bastien", "Aude"):
        gm.tap("#next")
        gm.see(".member[aria-current]", name)


def play_from_a_phone(gm: Screen, phone: Screen, table: Table, path: str) -> None:
    phone.open(table.origin + path)
    phone.see("#call", "À vous de jouer")
    phone.tap("#acts .kinds label", "Attaquer")
    phone.tap("#attack label", "Brigand 1")
    phone.type("#attack [name=roll]", "7")
    phone.type("#attack [name=damage]", "40")
    phone.look("proposing")
    phone.tap("#attack button.strong")
    gm.see(".proposal", "Aude")
    gm.look("table")
    gm.tap(".proposal button.strong")
    phone.see("#proposal.accepted")
    gm.see("#fallen", "Brigand 1")
    table.play(kind="ask", names=["Aude"], label="Escalade", skill=60)
    phone.see("#call", "Escalade")
    phone.look("check")
    phone.type("#owed [name=die]", "3" + Keys.ENTER)
    gm.see(".entry", "réussi")


def wind_down(gm: Screen, table: Table) -> None:
    gm.open(f"{table.origin}/lab?ask=odds")
    gm.type("#question [name=damage]", "2d6")
    gm.tap("#question > button.strong")
    gm.see("#answer svg")
    gm.look("lab")
    for name in ("history", "rules", "print?reference=1&who=1000"):
        gm.driver.get(f"{table.origin}/{name}")
        gm.look(name.partition("?")[0])
    gm.open(table.origin)
    gm.tap("#end-fight")
    gm.tap("dialog button", "Panser, Aude")
    gm.see("dialog", "Plus personne ne saigne")
    gm.tap("dialog [data-close]")
    from_menu(gm, "print")
    gm.see("dialog footer button")
    gm.tap("dialog [data-close]")


def on_a_small_screen(gm: Screen, table: Table) -> None:
    gm.open(table.link)
    gm.choose("Bastien")
    gm.tap("#body [data-at=chest] .name")
    gm.type("#blow [name=damage]", "2")
    gm.look("table")
    gm.tap("#strike")
    gm.see(".member", "30,5/32,5")


def check(name: str, folder: Path) -> None:
    env = os.environ | {"BALAFRE_HOME": str(folder), "BALAFRE_BACKGROUND": "off"}
    balafre = Installed([ROOT / ".venv" / "bin" / "python", "-m", "balafre"], folder, env)
    with (
        balafre.table("serve", "--no-browser", "--port", 0) as table,
        BROWSERS[name]() as large,
        BROWSERS[name]() as small,
    ):
        gm, phone = Screen(large, f"{name}-gm", 1366, 850), Screen(small, f"{name}-phone", 390, 900)
        name = f"{name} {large.capabilities['browserVersion']}"
        prepare(gm, table, folder)
        passed(f"{name}: a campaign, a roster, a sheet, an encounter")
        strike_and_correct(gm)
        reorder(gm)
        passed(f"{name}: a blow, undo, a correction, dragging the order, next")
        play_from_a_phone(gm, phone, table, balafre.json("invite", "Aude")["path"])
        passed(f"{name}: a player attacks and answers a check")
        wind_down(gm, table)
        on_a_small_screen(phone, table)
        passed(f"{name}: the lab, each page, the care afterwards, the GM on a narrow window")


if __name__ == "__main__":
    for name in sys.argv[1:] or BROWSERS:
        with tempfile.TemporaryDirectory() as scratch:
            check(name, Path(scratch))
        with BROWSERS[name]() as driver:
            site_evening.play(Screen(driver, name, 1366, 850), name, keeps_campaigns=name != "webkit")
