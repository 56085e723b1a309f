"""`make check-site`: evenings on the built site, in Chromium, under a sub-path."""

import hashlib
import shutil
from base64 import b64encode
from contextlib import ExitStack

import pytest
from openpyxl import Workbook
from playwright.sync_api import expect, sync_playwright

from distribution.serve_site import serving
from distribution.tools import SITE
from tests import DATA, chromium
from tests.browser.screens import choose, member, press, reach, strike, to_dialog, violations
from tests.site.device import STARTING, Device

ROOT = "/jeux/balafre"
CAMPAIGN = "add Aude --con 12\nadd Ogre --con 1000 --npc\nadd Archer --con 8 --npc --hidden\nfight Gué"
# Follows each kind of address that the pages and their dialogs offer, and gives those that lead nowhere.
DEAD_ENDS = """async (root) => {
  const [seen, dead] = [new Set(), []];
  async function visit(address, method) {
    const kind = address.split("?")[0];
    if (seen.has(kind)) return;
    seen.add(kind);
    const response = address.startsWith(`${root}/`) && (await fetch(address, { method }));
    if (!response || response.status === 404 || response.status >= 500) return dead.push(address);
    if (!response.headers.get("content-type")?.includes("html")) return;
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    for (const element of page.querySelectorAll("*")) {
      const given = (name) => element.getAttribute(name);
      const fetched = ["href", "src", "data-fetch"].map(given).filter((each) => each?.startsWith("/"));
      for (const each of fetched) await visit(each, "GET");
      const sent = ["action", "formaction", "data-preview"].map(given).filter(Boolean);
      for (const each of sent) await visit(each, "OPTIONS");
      if (given("data-dialog")) await visit(`${root}/gm/dialog/${given("data-dialog")}`, "GET");
    }
  }
  await visit(`${root}/`, "GET");
  return { dead, seen: [...seen] };
}"""
# Blows one after the other, each told to the test once the table has answered it.
BARRAGE = """async () => {
  const { who } = document.querySelector(".member[data-name=Ogre]").dataset;
  const body = new URLSearchParams({ kind: "blow", who, damage: 1, type: "blunt", at: "chest" });
  for (let count = 1; ; count += 1) {
    const reply = await fetch("gm/do", { method: "POST", body });
    if (!reply.ok) throw new Error(await reply.text());
    console.log(`answered ${count}`);
  }
}"""

UPDATE = """async () => {
  const registration = await navigator.serviceWorker.ready;
  await registration.update();
  while (!registration.waiting) await new Promise((resolve) => setTimeout(resolve, 100));
}"""
VERSION = "getComputedStyle(document.body).getPropertyValue('--version')"


@pytest.fixture(scope="module")
def playwright():
    expect.set_options(timeout=30_000)
    with sync_playwright() as started:
        yield started


@pytest.fixture
def host(tmp_path):
    """Closing it leaves the device offline."""
    with ExitStack() as online:
        online.folder = shutil.copytree(SITE, tmp_path / "site")
        online.address = online.enter_context(serving(ROOT, folder=online.folder))
        yield online


@pytest.fixture
def device(playwright, host, tmp_path):
    opened = Device(playwright, tmp_path / "profile", host.address)
    yield opened
    opened.close()
    assert not opened.faults, "\n".join(opened.faults)


@pytest.fixture
def campaign(cli, tmp_path):
    """Made by the installed Balafre."""
    cli("new")
    for line in CAMPAIGN.splitlines():
        cli(line)
    return cli.path


def downloaded(page, control):
    with page.expect_download() as download:
        control.click()
    return download.value


def publish_a_change(folder, name, data):
    old, new = (b64encode(hashlib.sha256(each).digest()) for each in ((folder / name).read_bytes(), data))
    (folder / name).write_bytes(data)
    (folder / "build.js").write_bytes((folder / "build.js").read_bytes().replace(old, new))


def test_an_evening_offline_in_two_tabs_outlives_a_kill_and_leaves_as_a_file(device, host, campaign, cli):
    gm = device.open("history")
    host.close()
    expect(gm.get_by_text("demandent Balafre installé")).to_be_visible()
    assert violations(gm) == []
    device.bring(gm, campaign)
    with device.context.expect_page() as opened:
        gm.get_by_role("link", name="Écran partagé").click()
    screen, second = opened.value, device.open()
    strike(gm, "Aude", "chest", "5", "blunt")
    expect(member(second, "Aude")).to_contain_text("34/39")
    expect(screen.locator("main")).to_contain_text("34")
    assert "Archer" not in screen.content()

    gm.close()
    strike(second, "Aude", "chest", "2", "blunt")
    expect(screen.locator("main")).to_contain_text("32")
    device.stop_worker(second)
    assert second.evaluate("fetch('gm/view').then((reply) => reply.ok)")
    strike(second, "Aude", "chest", "1", "blunt")
    expect(screen.locator("main")).to_contain_text("31")

    answered = []
    second.on("console", lambda said: said.text.startswith("answered") and answered.append(said))
    with second.expect_console_message(lambda said: said.text == "answered 12"):
        second.evaluate(f"() => {{ ({BARRAGE})() }}")
    device.kill()
    device.start()
    gm = device.open()
    expect(member(gm, "Aude")).to_contain_text("31/39")

    press(gm, "Finir la soirée")
    expect(gm.locator("dialog")).to_contain_text("il lui manque")
    file = downloaded(gm, gm.locator("dialog").get_by_role("link", name="Emporter le fichier"))
    expect(gm.locator("dialog")).to_contain_text("il contient tout")
    assert file.suggested_filename == campaign.name
    cli.path = campaign.with_name("taken.balafre")
    file.save_as(cli.path)
    hp = {each["name"]: each["hp"] for each in cli.json("show")["characters"]}
    assert hp["Aude"] == 31
    assert 3250 - hp["Ogre"] >= len(answered) >= 12

    gm.keyboard.press("Escape")
    strike(gm, "Aude", "chest", "1", "blunt")
    gm.goto(f"{device.address}campaigns")
    reach(gm.locator("form[action$=rename] [name=name]")).fill("Le gué")
    press(gm, "Renommer")
    expect(gm.locator(".campaign-name")).to_have_text("Le gué")
    expect(gm.locator("#take")).to_contain_text("il lui manque 1 action")
    assert violations(gm) == []

    # Such a giant has more states than a browser's 32 bits can number.
    gm.goto(f"{device.address}lab?con=1000&damage=2d6%2B990&type=blunt&skill=60&blows=4")
    expect(gm.locator(".questions a")).to_have_text(["Un coup", "Les armures"])
    here = gm.locator("#answer .headline").inner_text(timeout=STARTING)
    installed = cli("odds --con 1000 --damage 2d6+990 --type blunt --skill 60 --blows 4 --lang fr")
    assert " ".join(here.split()) in " ".join(installed.split())


def test_every_button_leads_somewhere_and_files_come_and_go(device, tmp_path):
    gm = device.open()
    press(gm, "Essayer la démonstration")
    choose(gm, "Aude")
    found = gm.evaluate(DEAD_ENDS, ROOT)
    assert not found["dead"], "\n".join(found["dead"])
    wanted = (
        "history",
        "rules",
        "lab",
        "screen",
        "gm/dialog/bestiary",
        "gm/dialog/amend",
        "gm/export/json",
        "print",
    )
    assert {f"{ROOT}/{path}" for path in wanted} <= set(found["seen"])

    dialog = to_dialog(gm, "import")
    assert downloaded(gm, dialog.locator("a[href$=model]")).suggested_filename.endswith(".csv")
    workbook = Workbook()
    for row in (("Nom", "CON"), ("Éloi", 9)):
        workbook.active.append(row)
    workbook.save(tmp_path / "Éloi.xlsx")
    (tmp_path / "Zoé.csv").write_text("Nom;CON\nZoé;9\n", "cp1252")
    for roster in (tmp_path / "Éloi.xlsx", tmp_path / "Zoé.csv"):
        dialog.locator("[type=file]").set_input_files(roster)
        expect(dialog.locator(".roster tbody th")).to_contain_text([roster.stem])
    gm.keyboard.press("Escape")
    with device.context.expect_page() as opened:
        to_dialog(gm, "print").locator("footer button").click()
    expect(opened.value.locator("body")).to_contain_text("Aude")

    gm.goto(f"{device.address}rules")
    assert downloaded(gm, reach(gm.locator("a[href$='rules/file']"))).suggested_filename.endswith(".toml")
    device.bring(gm, DATA / "frozen" / "campaign-1-wounds.sqlite")
    expect(gm.locator(".member").first).to_be_visible()
    gm.locator("[data-language=en]").click()
    expect(gm.get_by_role("button", name="End the evening")).to_be_visible()


def test_full_or_closed_storage_refuses_and_an_update_leaves_the_campaign_alone(device, host, campaign):
    gm = device.open()
    device.bring(gm, campaign)
    # Chromium remembers for a while that there was room.
    device.close()
    device.start()
    session, origin = (
        device.context.new_cdp_session(device.context.pages[0]),
        host.address.removesuffix(f"{ROOT}/"),
    )
    session.send("Storage.overrideQuotaForOrigin", {"origin": origin, "quotaSize": 1})
    gm = device.open()
    choose(gm, "Aude")
    gm.locator("#body [data-at=chest] .name").click()
    gm.locator("#blow [name=damage]").fill("5")
    gm.keyboard.press("Enter")
    expect(gm.get_by_text("Cette action n’a pas compté")).to_be_visible(timeout=STARTING)
    press(gm, "Finir la soirée")
    assert downloaded(gm, gm.get_by_role("link", name="Emporter le fichier")).path().stat().st_size
    session.send("Storage.overrideQuotaForOrigin", {"origin": origin})

    publish_a_change(host.folder, "static/site/notice.css", b"body { --version: newer }")
    gm.evaluate(UPDATE)
    gm.goto(device.address)
    assert gm.evaluate(VERSION) == ""
    strike(gm, "Aude", "chest", "2", "blunt")
    device.close()
    device.start()
    gm = device.open()
    assert gm.evaluate(VERSION) == "newer"
    expect(member(gm, "Aude")).to_contain_text("37/39")

    clearing = {"origin": origin, "storageTypes": "indexeddb"}
    device.context.new_cdp_session(gm).send("Storage.clearDataForOrigin", clearing)
    reply = gm.evaluate("fetch('gm/do', { method: 'POST', body: 'kind=fight' }).then((each) => each.json())")
    assert reply["error"]["code"] == "refused"


def test_a_safari_tab_plays_only_the_demonstration_until_it_is_installed(playwright, host):
    browser = chromium.launch(playwright)
    gm = browser.new_page(locale="en-GB")
    gm.add_init_script("Object.defineProperty(navigator, 'vendor', { value: 'Apple Computer, Inc.' })")
    gm.goto(host.address)
    expect(gm.get_by_text("Here, only the demonstration")).to_be_visible(timeout=STARTING)
    expect(gm.locator("form[action$='/import'], #keeping button")).to_have_count(0)
    create = "fetch('campaigns/new', { method: 'POST' }).then((reply) => reply.json())"
    assert "might erase" in gm.evaluate(create)["error"]["message"]
    gm.add_init_script("navigator.standalone = true")
    gm.reload()
    gm.reload()
    expect(gm.locator("form[action$='/import']")).to_have_count(1)
    gm.locator("form[action$='/new'] button.strong").click()
    press(gm, "End the evening")
    expect(gm.locator("dialog")).to_contain_text("has never been taken")
    browser.close()
