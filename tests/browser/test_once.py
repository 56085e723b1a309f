"""Lost, late and overtaken requests count once or not at all, and the screen says which."""

import re
from contextlib import closing

import pytest
from playwright.sync_api import expect

from balafre.campaign.journal import Journal
from tests.browser.dialogs import open_dialog
from tests.browser.network import COUNTED, NO_LONG_WAIT_ENDS, NOT_COUNTED, Network
from tests.browser.screens import PHONE


@pytest.fixture
def gm(screens, table, cli):
    cli("add Aude --con 18 --resistance 12")
    cli("add Bastien --con 10 --npc")
    return screens.open(table.link)


def tap(page, selector):
    """As by a key, which the guard against double taps lets through."""
    return lambda: page.locator(selector).first.press("Enter")


def kinds(table):
    return [entry["kind"] for entry in table.entries()]


def expect_seen(gm, entry):
    expect(gm.locator("#clock")).to_have_attribute("data-seen", str(entry))


def in_doubt(network, button, arrives=True):
    """Nothing comes back from the table, and the screen says so.

    It has also given up sending. A retry made while the page is being replaced would escape `network`.
    """
    network.hush()
    network.cut, network.fault = True, lambda route: (arrives and route.fetch(), route.abort())
    with network.page.expect_request(lambda sent: sent.method == "POST" and "/requests/" in sent.url):
        tap(network.page, button)()
    expect(network.page.locator(".under-way")).to_contain_text("nothing will count twice")


def test_a_screen_in_doubt_finds_out_and_counts_nothing_twice(gm, table, cli):
    cli("hit Aude 18 --type spell")
    cli("hit Aude 18 --type spell")
    network = Network(gm)
    for button, kind in (("#end-turn", "turn"), ("#undo", "undo"), (".check [value=pass]", "check")):
        before = kinds(table)
        expect_seen(gm, len(before))
        in_doubt(network, button)
        expect_seen(gm, len(before) + 1)
        tap(gm, button)()
        network.cut, network.fault = False, None
        network.says(COUNTED)
        expect(gm.locator(".under-way")).to_have_count(0)
        assert kinds(table) == [*before, kind]

    # What a reload leaves in doubt, the next page tells.
    for arrives, words in ((True, COUNTED), (False, NOT_COUNTED)):
        in_doubt(network, "#end-turn", arrives)
        expect(gm.locator("#clock")).to_contain_text("Turn 2")
        gm.reload()
        network.cut, network.fault = False, None
        network.says(words)
    assert table.gm.get("/api/state").json()["turn"] == 2

    # So it does if the line came back as the reload began, and the answer left with the old page.
    gm.evaluate(NO_LONG_WAIT_ENDS)
    in_doubt(network, "#end-turn")
    network.cut, network.fault = False, None
    network.says(COUNTED)
    gm.reload()
    network.says(COUNTED)
    assert table.gm.get("/api/state").json()["turn"] == 3

    # After a lost reply, the same press for a new wound is a new action.
    cli("heal Aude 36")
    cli("hit Aude 14 --type slashing --at abdomen")
    network.lose_reply(tap(gm, "[data-key=b]"), list)
    cli("hit Aude 14 --type slashing --at chest")
    expect_seen(gm, len(kinds(table)))
    tap(gm, "[data-key=b]")()
    expect(gm.locator("#body .bleeds")).to_have_count(0)
    assert table.character("Aude")["staunched"] == ["abdomen", "chest"]


def test_a_press_overtaken_by_another_screen_does_nothing_more(screens, gm, table, cli):
    cli("next")
    network = Network(gm)
    for button, elsewhere, words in (
        ("#next", "next", "already moved the marker"),
        ("#end-turn", "turn", "turn 2"),
        ("#undo", "hit Aude 18 --type spell", "moved on meanwhile"),
    ):
        expect_seen(gm, len(kinds(table)))
        late = network.delay(tap(gm, button))
        cli(elsewhere)
        before = kinds(table)
        late.continue_()
        network.says(words)
        assert kinds(table) == before

    # A player's late die does not answer the next check.
    phone = screens.open(table.origin + cli.json("invite Aude")["path"], PHONE)
    network = Network(phone)
    phone.locator("[name=die]").fill("20")
    late = network.delay(tap(phone, "[name=die]"))
    cli("check Aude pass")
    cli("hit Aude 18 --type spell")
    late.continue_()
    network.says("already been answered")
    aude = table.character("Aude")
    assert (aude["state"], len(aude["checks"])) == ("conscious", 1)


def test_quick_undos_long_corrections_and_slow_scripts(gm, table, cli):
    for _ in range(6):
        cli("hit Bastien 1 --type spell")
    expect_seen(gm, 8)
    gm.evaluate("window.pace = 350")
    for _ in range(4):
        gm.locator("#undo").click()
    gm.evaluate("window.pace = 1000")
    expect_seen(gm, 12)
    assert table.character("Bastien")["hp"] == 32.5 - 2

    # A correction that is kept waiting shows how far it is.
    confirm = open_dialog(gm, "void?entry=3").locator("footer button")
    expect(confirm).to_be_enabled()
    with closing(Journal.open(cli.path)) as journal, journal.writing():
        confirm.click()
        expect(gm.locator("dialog progress")).to_have_attribute("max", re.compile(r"^[1-9]"))
    expect(gm.locator("dialog")).to_be_hidden()
    assert kinds(table).count("void") == 1

    # Nothing shows before it works.
    held = []
    style = "[getComputedStyle(document.body).opacity, getComputedStyle(document.body).pointerEvents]"
    gm.route("**/static/shared/page.js", lambda route: held.append(route))
    gm.reload(wait_until="commit")
    gm.wait_for_function("() => document.readyState === 'interactive'", polling=50)
    assert gm.evaluate(style) == ["0", "none"]
    held[0].continue_()
    gm.wait_for_load_state()
    assert gm.evaluate(style) == ["1", "auto"]
