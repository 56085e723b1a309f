"""Lost, late and overtaken requests count once or not at all, and the screen says which."""

import re
from contextlib import closing

import pytest
from playwright.sync_api import expect

from balafre.campaign.journal import Journal
from tests.browser.network import COUNTED, Network
from tests.browser.screens import PHONE, choose


@pytest.fixture
def party(table, cli):
    cli("add Aude --con 12 --resistance 12 --skill 60 --damage 1d6 --type blunt")
    cli("add Bastien --con 10")


def tap(page, selector):
    """As by a key, which the guard against double taps lets through."""
    return lambda: page.locator(selector).first.press("Enter")


def kinds(table):
    return [entry["kind"] for entry in table.entries()]


def test_pressing_again_while_in_doubt_counts_nothing_twice(screens, table, cli, party):
    cli("hit Aude 12 --type spell")
    cli("hit Aude 12 --type spell")
    gm = screens.open(table.link)
    network = Network(gm)
    for button, kind in (("#end-turn", "turn"), ("#undo", "undo"), (".check [value=pass]", "check")):
        before = kinds(table)
        network.cut, network.fault = True, lambda route: (route.fetch(), route.abort())
        tap(gm, button)()
        expect(gm.locator(".under-way")).to_contain_text("nothing will count twice")
        expect(gm.locator("#clock")).to_have_attribute("data-seen", str(len(before) + 1))
        tap(gm, button)()
        network.cut, network.fault = False, None
        network.says(COUNTED)
        expect(gm.locator(".under-way")).to_have_count(0)
        network.hush()
        assert kinds(table) == [*before, kind]


def test_a_new_wound_takes_a_new_bandage_after_a_lost_reply(screens, table, cli, party):
    cli("hit Aude 9 --type slashing --at abdomen")
    gm = screens.open(table.link)
    Network(gm).lose_reply(tap(gm, "[data-key=b]"), list)
    cli("hit Aude 9 --type slashing --at chest")
    expect(gm.locator("#subject .bleeds")).to_be_visible()
    tap(gm, "[data-key=b]")()
    expect(gm.locator("#subject .bleeds")).to_have_count(0)
    assert table.character("Aude")["staunched"] == ["abdomen", "chest"]


def test_a_press_overtaken_by_another_screen_does_nothing_more(screens, table, cli, party):
    cli("next")
    gm = screens.open(table.link)
    network = Network(gm)
    for button, elsewhere, words in (
        ("#next", "next", "already moved the marker"),
        ("#end-turn", "turn", "turn 2"),
        ("#undo", "hit Bastien 1 --type spell", "moved on meanwhile"),
    ):
        late = network.delay(tap(gm, button))
        cli(elsewhere)
        before = kinds(table)
        late.continue_()
        network.says(words)
        assert kinds(table) == before
        expect(gm.locator("#clock")).to_have_attribute("data-seen", str(len(before)))


def test_a_late_die_does_not_answer_the_next_check(screens, table, cli, party):
    cli("hit Aude 12 --type spell")
    phone = screens.open(table.origin + cli.json("invite Aude")["path"], PHONE)
    network = Network(phone)
    phone.locator("[name=die]").fill("20")
    late = network.delay(tap(phone, "[name=die]"))
    cli("check Aude pass")
    cli("hit Aude 12 --type spell")
    late.continue_()
    network.says("already")
    aude = table.character("Aude")
    assert (aude["state"], len(aude["checks"])) == ("conscious", 1)


def test_the_next_page_says_what_a_reload_left_in_doubt(screens, table, party):
    gm = screens.open(table.link)
    network = Network(gm)
    for arrives, words in ((True, COUNTED), (False, "it did not count")):
        network.cut, network.fault = True, lambda route, sent=arrives: (sent and route.fetch(), route.abort())
        tap(gm, "#end-turn")()
        expect(gm.locator(".under-way")).to_be_visible()
        expect(gm.locator("#clock")).to_contain_text("Turn 2")
        gm.reload()
        network.cut = False
        network.says(words)
    assert kinds(table).count("turn") == 1


def test_four_deliberate_undos_are_four(screens, table, cli, party):
    for _ in range(5):
        cli("turn")
    gm = screens.open(table.link)
    expect(gm.locator("#undo")).to_be_enabled()
    for _ in range(4):
        gm.locator("#undo").click()
        gm.wait_for_timeout(350)
    expect(gm.locator("#clock")).to_contain_text("Turn 2")
    assert kinds(table).count("undo") == 4


def test_a_long_correction_shows_how_far_it_is(screens, table, cli, party):
    for _ in range(3):
        cli("hit Bastien 2 --type spell")
    gm = screens.open(table.link)
    choose(gm, "Bastien")
    gm.locator("#entry-3 summary").click()
    gm.locator("#entry-3").get_by_role("button", name="Strike out").click()
    confirm = gm.locator("dialog footer button")
    expect(confirm).to_be_enabled()
    with closing(Journal.open(cli.path)) as journal, journal.writing():
        confirm.click()
        expect(gm.locator("dialog progress")).to_have_attribute("max", re.compile(r"^[1-9]"))
    expect(gm.locator("dialog")).to_be_hidden()
    assert kinds(table).count("void") == 1


def test_nothing_shows_before_it_works(screens, table, party):
    gm, held = screens.open(table.link), []
    gm.route("**/static/page.js", held.append)
    gm.reload(wait_until="commit")
    expect(gm.locator("#end-turn")).to_be_attached()
    style = "[getComputedStyle(document.body).opacity, getComputedStyle(document.body).pointerEvents]"
    gm.wait_for_function("document.readyState === 'interactive'", polling=50)
    assert gm.evaluate(style) == ["0", "none"]
    held[0].continue_()
    gm.wait_for_load_state()
    assert gm.evaluate(style) == ["1", "auto"]
