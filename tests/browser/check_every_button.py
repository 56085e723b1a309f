"""Each button that writes, on a network that loses its request, then repeats it and loses the replies."""

import re
from urllib.parse import parse_qs, urlsplit
from zlib import crc32

from balafre.web.app import application
from balafre.web.forms import KINDS
from tests.browser.dialogs import open_dialog
from tests.browser.network import Network
from tests.browser.screens import PHONE, choose, field
from tests.table import Served
from tests.web.support import keys

# These change nothing, are for programs, or tell the fate of other requests.
NOT_BUTTONS = r"/api/|/preview$|/what-if|/lab/(run|groups)|/rules/(draft|read|review)|/requests/"
# One needs a simulation, and is pressed in test_lab.py; two show only on some networks; one ends the table.
APART = {"/lab/resize", "/gm/network", "/gm/address", "/gm/quit"}
# The blow form, the sheet, the roster and the corrections send these under other names.
INDIRECT = {"hit", "attack", "assault", "weapon", "import", "amend", "void"}
# Wherever it is folded away, and as soon as it is there and enabled.
PRESS = "selector => [document.querySelector(selector)].some(it => it && !it.disabled && (it.click(), true))"


class Trial:
    def __init__(self, table, folder):
        self.table, self.folder, self.routes, self.kinds, self.networks = table, folder, set(), set(), {}

    def all_that_is_kept(self):
        """Backups are left out, as the table makes them in its own time."""
        files = [
            each
            for each in self.folder.rglob("[!.]*")
            if ".backups" not in each.parent.name and each.is_file()
        ]
        sums = {str(path.relative_to(self.folder)): crc32(path.read_bytes()) for path in files}
        return sums, [self.table.gm.get(path).text for path in ("/api/proposals", "/api/state")]

    def __call__(self, page, selector):
        if page not in self.networks:
            self.networks[page] = Network(page)
        network = self.networks[page]

        def press():
            page.wait_for_function(PRESS, arg=selector, polling=20)

        before = self.all_that_is_kept()
        request, late = network.lose_request(press)
        assert (late.status, self.all_that_is_kept()) == (409, before), selector
        first, again = network.lose_reply(press, self.all_that_is_kept)
        assert first[0] == 200, first[1]
        assert again == first, selector
        assert first[2] != before, selector
        path = urlsplit(request.url).path
        self.routes.add(re.sub(r"(?<=^/p/)\w+|(?<=/gm/proposals/).+", "*", path))
        self.kinds.update(parse_qs(request.post_data)["kind"] if path == "/gm/do" else ())


def deed(kind, scope="main", **fields):
    """The button of the form that plays that command."""
    marks = "".join(
        f":has([name={name}][value='{value}'])" for name, value in {"kind": kind, **fields}.items()
    )
    return f"{scope} form{marks} button:not([type=button])"


CONFIRM = "dialog[open] footer button.strong"


def in_dialog(trial, gm, address, button=CONFIRM, **typed):
    open_dialog(gm, address)
    for name, value in typed.items():
        gm.locator(f"dialog [name='{name}']").first.fill(value)
    trial(gm, button)


def prepare(trial, gm, cli):
    in_dialog(trial, gm, "add?encounter=Den", name="Yeti", ste="70")
    in_dialog(trial, gm, "bestiary?encounter=Den", deed("summon", "dialog"))
    in_dialog(trial, gm, "encounter?name=Den", deed("encounter", "dialog", action="resize", count=2))
    trial(gm, ".said button")
    cli("add 'Yeti 2' --ste 80 --encounter Den")
    in_dialog(trial, gm, "encounter?name=Den", deed("copy", "dialog"))
    open_dialog(gm, "encounter?name=Den")
    gm.locator("[name=to]").evaluate("field => field.value = 'Lair'")
    trial(gm, deed("encounter", "dialog", action="rename"))
    in_dialog(trial, gm, "encounter?name=Lair", deed("encounter", "dialog", action="delete"))
    open_dialog(gm, "import")
    gm.locator("dialog textarea").fill("name,STÉ\nOdile,50")
    trial(gm, CONFIRM)
    in_dialog(trial, gm, "bench", deed("bench", "dialog"))
    trial(gm, deed("enter", "dialog"))
    gm.keyboard.press("Escape")
    trial(gm, deed("encounter", action="start"))


def fight(trial, gm, cli):
    ids = keys(trial.table)
    in_dialog(trial, gm, "initiative", **{f"initiative.{ids['Bastien']}": "12"})
    gm.locator("#reorder span").evaluate(
        f"""span => span.innerHTML = '<input name=who value={ids["Odile"]}>'"""
    )
    for button in ("#reorder button", "#next", "#end-turn", "#undo", "#redo"):
        trial(gm, button)
    choose(gm, "Bastien")
    gm.locator("#blow [name=damage]").fill("30")
    field(gm, "at").select_option("left-thigh")
    trial(gm, "#strike")
    trial(gm, deed("staunch", "#subject"))
    gm.locator("#note [name=text]").fill("It rains")
    trial(gm, "#note button")
    choose(gm, "Wolf 2")
    trial(gm, "#give-go")
    choose(gm, "Bastien")
    in_dialog(trial, gm, f"effect?who={ids['Bastien']}", ".pick")
    trial(gm, deed("effect", end="on"))
    in_dialog(trial, gm, f"ask?who={ids['Wolf 1']}&who={ids['Wolf 2']}", label="Climb", skill="50")
    trial(gm, "#roll-all")
    cli("edit Bastien --drop-checks")
    in_dialog(trial, gm, f"finish?who={ids['Odile']}")
    trial(gm, f"#check-{ids['Odile']} [value=pass]")
    cli("hit Odile 45 --type blunt --at throat --ignore-armour")
    trial(gm, "#suffocation .strong")
    choose(gm, "Wolf 1")
    trial(gm, deed("reveal", "#subject"))
    trial(gm, deed("remove", "#subject"))
    trial(gm, "#end-fight")
    gm.locator(f"dialog [name='who.keep'][value='{ids['Wolf 2']}']").check()
    trial(gm, "dialog .captives button")
    in_dialog(trial, gm, f"give?who={ids['Aude']}")
    cli("undo")
    cli("hit 'Wolf 2' 99 --type fire")
    gm.keyboard.press("Escape")
    trial(gm, "#clear")
    trial(gm, deed("encounter", action="renew"))


def care(trial, gm, cli):
    aude = keys(trial.table)["Aude"]
    cli("hit Aude 14 --type blunt --at abdomen")
    cli("edit Aude --state unconscious")
    in_dialog(trial, gm, "aftercare", deed("wake", "dialog", who=aude))
    in_dialog(trial, gm, f"heal?who={aude}", points="1d4")
    in_dialog(trial, gm, f"repair?who={aude}")
    in_dialog(trial, gm, f"edit?who={aude}", **{"weapons.skill": "70"})
    in_dialog(trial, gm, f"overrule?who={aude}", hp="40")
    in_dialog(trial, gm, f"memo?who={aude}", memo="Owes money")
    in_dialog(trial, gm, "turns", turns="2")
    in_dialog(trial, gm, "fight")
    cli("remove Odile")
    in_dialog(trial, gm, "rest")
    blow = next(each["id"] for each in trial.table.entries() if each["kind"] == "hit")
    in_dialog(trial, gm, f"amend?entry={blow}", damage="3")
    in_dialog(trial, gm, f"void?entry={blow}")
    choose(gm, "Aude")
    trial(gm, "#subject [action='/gm/bestiary'] button")
    cli("edit Aude --skill 75")
    in_dialog(trial, gm, f"keep?who={aude}")
    trial(gm, "dialog form:has([name=restore]) button")
    sheets = trial.table.gm.get("/gm/bestiary/export").content
    trial(gm, "dialog form:has([name=forget]) button")
    file = {"name": "bestiary.json", "mimeType": "application/json", "buffer": sheets}
    gm.locator("#bestiary-import [type=file]").set_input_files(file)
    trial(gm, "#bestiary-import button")


def players(trial, gm, screens, cli):
    in_dialog(trial, gm, "players", "dialog [action='/gm/invite'] button")
    trial(gm, "dialog [action='/gm/rolls'] button")
    trial(gm, "dialog form:has([name=revoke]) button")
    gm.locator("dialog [name=url]").evaluate("field => field.value = 'https://table.example'")
    trial(gm, "dialog [action='/gm/public'] button")
    gm.keyboard.press("Escape")
    cli("ask Bastien Climb --skill 50")
    cli("hit Aude 3 --type spell")
    phone = screens.open(trial.table.origin + cli.json("invite Bastien")["path"], PHONE)
    trial(phone, "#owed [value=roll]")
    for page, button in (
        (phone, "#withdraw button"),
        (gm, ".proposal [name=drop]"),
        (gm, ".proposal .strong"),
    ):
        phone.locator("[name=act][value=heal]").check(force=True)
        phone.locator("#heal label", has_text="Aude").locator("input").check(force=True)
        phone.locator("#heal [name=points]").fill("1d4")
        trial(phone, "#heal .strong")
        trial(page, button)
    trial(phone, ".read button")


def rules(trial, gm):
    gm.goto(f"{trial.table.origin}/rules")
    gm.locator("[name='settings.rounding']").select_option("up")
    gm.locator("#draft-bar .strong").click()
    trial(gm, CONFIRM)


def replaced_file(trial, gm, cli):
    gm.goto(trial.table.origin)
    cli("backup", older := trial.folder / "older.balafre")
    trial.table.play("note", text="Only here")
    older.replace(cli.path)
    trial(gm, "[action='/campaigns/set-aside'] .strong")


def campaigns(trial, gm):
    def on_the_page(selector, **typed):
        gm.goto(f"{trial.table.origin}/campaigns")
        for form, value in typed.items():
            gm.locator(f"[action='/campaigns/{form}'] [name=name]").first.evaluate(
                f"x => x.value = '{value}'"
            )
        trial(gm, selector)

    export = trial.table.gm.get("/gm/export/json").content
    on_the_page("[action='/campaigns/new'] .strong", new="Second")
    on_the_page("[formaction='/campaigns/demo']")
    on_the_page("[aria-label='Open Second']")
    on_the_page("[action='/campaigns/rename'] button", rename="Third")
    on_the_page("[action='/campaigns/restore'] button")
    on_the_page("[formaction='/campaigns/put-away']")
    on_the_page("[action='/campaigns/bring-back'] button")
    gm.goto(f"{trial.table.origin}/campaigns")
    gm.locator("[type=file]").set_input_files(
        {"name": "Copy.json", "mimeType": "text/plain", "buffer": export}
    )
    trial(gm, "[action='/campaigns/import'] button")
    # The GM's screen reloads once it learns of the damage, which would cut the next visit short.
    gm.goto("about:blank")
    (copy,) = trial.folder.rglob("home/Copy.balafre")
    copy.write_bytes(copy.read_bytes().replace(b"Owes money", b"Owes monez"))
    on_the_page("[action='/campaigns/salvage'] button")


def test_every_button_counts_once_or_not_at_all_and_says_which(screens, cli, tmp_path):
    cli("new --rules wounds")
    cli("add Aude --ste 60 --armour mail")
    cli("add Bastien --ste 90")
    cli("add Wolf --ste 40 --count 2 --encounter Pack")
    with Served(cli.path) as table:
        trial, gm = Trial(table, tmp_path), screens.open(table.link)
        prepare(trial, gm, cli)
        fight(trial, gm, cli)
        care(trial, gm, cli)
        players(trial, gm, screens, cli)
        rules(trial, gm)
        replaced_file(trial, gm, cli)
        campaigns(trial, gm)
        gm.goto(f"{table.origin}/rules")
        in_dialog(trial, gm, "players?who=-1", "[action='/gm/token'] button")
        open_dialog(gm, "quit")
        assert trial.networks[gm].lose_request(gm.locator(CONFIRM).click)[1].status == 409
    posts = {re.sub(r"{.*?}", "*", each.path) for each in application(None).routes if "POST" in each.methods}
    assert trial.routes == {path for path in posts if not re.search(NOT_BUTTONS, path)} - APART
    assert trial.kinds == set(KINDS) - INDIRECT
