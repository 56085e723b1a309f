"""Every page and dialog: accessible, fitting its screen, and showing users' text as text."""

from contextlib import closing
from html import unescape
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from balafre.campaign.demo import demo_commands
from balafre.campaign.journal import Journal
from balafre.web.pages import TEMPLATES
from tests.browser.dialogs import open_dialog
from tests.browser.screens import LAPTOP, PHONE, press, violations
from tests.web.support import keys

DIALOGS = sorted(path.stem for path in (TEMPLATES / "dialogs").glob("*.html"))
# Axe is slow. The first have no control that another lacks; the second have the dialogs' own colours.
PLAIN = ("add", "fight", "finish", "keep", "memo", "repair", "turns", "void", "weapons")
COLOURED = ("effect", "aftercare", "bench")
PAGES = ("/campaigns", "/history", "/history/table", "/rules", "/nowhere")
# A figure is 440 wide, around its axis.
SPILLING = """all => all.map(it => it.getBBox())
    .filter(({ x, width }) => x < -220 || x + width > 220).map(({ width }) => width)"""
MARKUP = '<img src=x id=bad onerror="alert(1)">\'{{7*7}}'


def in_mid_fight(cli, edition):
    with closing(Journal.open(cli.path)) as journal, journal.writing():
        for command in demo_commands(edition, "Ambush"):
            journal.play(command)
    cli("hit Bastien 45 --type slashing --at left-hand")
    cli("finish Aude asleep")
    cli("finish 'Brigand 2' tied")
    cli("edit Mordrec --hidden")


def tour(screens, table, cli, name, entry, encounter, dialogs, pages=PAGES, **viewer):
    """Yields each thing there is to see, once it is on screen."""
    gm = screens.open(table.link, **viewer)
    key = keys(table)[name]
    gm.locator(f".member[data-who='{key}']").click()
    expect(gm.locator("#subject h2")).to_have_text(name)
    gm.locator("#blow [name=damage]").fill("2d6")
    gm.locator(f"#entry-{entry} summary").click()
    expect(gm.locator("#blow .steps")).to_be_attached()
    expect(gm.locator(f"#entry-{entry} .actions")).to_be_attached()
    yield "table", gm
    table.gm.post("/gm/invite", data={"who": key})
    for dialog in dialogs:
        open_dialog(gm, f"{dialog}?{urlencode({'who': key, 'entry': entry, 'name': encounter})}")
        gm.evaluate("document.querySelectorAll('dialog details').forEach(fold => fold.open = true)")
        expect(gm.locator("dialog[open] > header")).to_be_visible()
        expect(gm.locator("dialog .preview[aria-busy]")).to_have_count(0)
        yield dialog, gm
        gm.keyboard.press("Escape")
    links = [cli.json("invite", who)["path"] for who in (name, "--screen")]
    for path in (*pages, *links):
        gm.goto(table.origin + path)
        yield path, gm


@pytest.mark.parametrize(
    ("edition", "device", "locale", "scheme", "dialogs", "pages"),
    [
        # The tests of the Campaigns and the Rules run axe on them in this theme.
        ("pools", LAPTOP, "en-GB", "light", COLOURED, ("/history", "/history/table")),
        ("wounds", PHONE, "fr-FR", "dark", [name for name in DIALOGS if name not in PLAIN], PAGES),
    ],
    ids=["laptop", "phone"],
)
def test_no_axe_violation(screens, table, cli, edition, device, locale, scheme, dialogs, pages):
    in_mid_fight(cli, edition)
    entry = next(each["id"] for each in table.entries() if each["kind"] == "hit")
    viewer = {"device": device, "locale": locale, "color_scheme": scheme}
    seen = tour(screens, table, cli, "Aude", entry, "La meute", dialogs, pages, **viewer)
    assert {place: found for place, page in seen if (found := violations(page))} == {}


def test_a_name_made_of_html_stays_text(screens, table, cli):
    cli("add --con 12", MARKUP)
    cli("fight", MARKUP)
    cli("hit --type blunt --at head", MARKUP, 7)
    cli("bestiary save", MARKUP)
    cli("add Imp --con 5 --count 2 --encounter", MARKUP)
    cli("edit", MARKUP, "--memo", f"</textarea>{MARKUP}")
    cli("weapon --skill 50 --damage 1d6", MARKUP, MARKUP)
    cli("effect --lose 1", MARKUP, MARKUP)
    cli("ask", MARKUP, MARKUP)
    naming = set()
    # A browser adds nothing to a dialog but its preview.
    for place, page in tour(screens, table, cli, MARKUP, 3, MARKUP, ("void", "rest")):
        expect(page.locator("#bad")).to_have_count(0)
        scope = "dialog" if place in DIALOGS else "main"
        naming |= {place} if MARKUP in page.locator(scope).text_content() else set()
    fields = {"who": keys(table)[MARKUP], "entry": 3, "name": MARKUP}
    for dialog in DIALOGS:
        sent = table.gm.get(f"/gm/dialog/{dialog}", params=fields).raise_for_status().text
        assert "<img src=x" not in sent
        naming |= {dialog} if MARKUP in unescape(sent) else set()
    assert naming >= {"table", "edit", "amend", "void", "bestiary", "players", "/history", "/history/table"}
    assert naming >= {"encounters", "encounter", "effect", "ask", "memo", "weapons", "aftercare", "keep"}
    assert sum(place.startswith("/join/") for place in naming) == 2


def test_forty_characters_stay_within_reach(screens, table, cli):
    cli("add Garde --con 10 --count 10")
    cli("add Brigand --con 8 --minor --count 30")
    cli("hit 'Garde 9' 8 --type blunt --at chest")
    cli("hit 'Garde 10' 3 --type blunt --at head")
    gm = screens.open(table.link)
    expect(gm.locator(".alarm")).to_contain_text("Garde 10")
    cli("edit 'Garde 10' --npc")
    expect(gm.locator(".alarm b")).to_have_text(["Garde 9", "Garde 10"])
    cli("undo")
    expect(gm.locator(".alarm")).to_have_count(1)
    gm.keyboard.type("/and 27\n")
    expect(gm.locator("#subject h2")).to_have_text("Brigand 27")
    for part in (".alarm", "#strike", "[data-key=t]", ".member[aria-pressed=true]"):
        expect(gm.locator(part)).to_be_in_viewport(ratio=0.9)


def test_targets_are_large_enough_for_a_finger(screens, table, cli):
    in_mid_fight(cli, "pools")
    for link in (table.link, table.origin + cli.json("invite Aude")["path"]):
        page = screens.open(link, PHONE, "fr-FR")
        controls = page.locator("button, select, summary, nav a, .tick, input:not([type=checkbox])")
        small = "all => all.filter(it => it.offsetHeight && it.offsetHeight < 44).map(it => it.outerHTML)"
        assert controls.evaluate_all(small) == []
        assert page.locator(".figure .side").evaluate_all(SPILLING) == []


def test_language_and_theme_are_the_viewer_s_own(screens, table):
    mine, theirs = screens.open(table.link), screens.open(table.link)
    paper = "getComputedStyle(document.body).backgroundColor"
    press(mine, "Light or dark theme")
    press(mine, "FR")
    expect(mine.locator("#clock")).to_contain_text("Jour 1")
    theirs.reload()
    expect(theirs.locator("#clock")).to_contain_text("Day 1")
    assert mine.evaluate(paper) != theirs.evaluate(paper)
