"""Screens that keep up, and taps that count once."""

import socket

from playwright.sync_api import expect

from tests import chromium
from tests.browser.network import hasten
from tests.browser.screens import PHONE, Screens, choose, member, press, reach, settle, strike
from tests.table import Served


def phone_of(screens, table, cli, name):
    return screens.open(table.origin + cli.json("invite", name)["path"], PHONE)


# Keeps the page's streams where a test can see them, and counts the fetches under way.
WATCHED = """(() => {
  const [Real, fetchReally] = [EventSource, fetch];
  Object.assign(window, { streams: [], fetching: 0, fetched: 0 });
  window.EventSource = class extends Real {
    constructor(url) {
      streams.push(super(url));
    }
    addEventListener(name, listener) {
      super.addEventListener(name, (event) => {
        window.heard = true;
        if (!window.deaf) listener(event);
      });
    }
  };
  window.fetch = async (...given) => {
    fetching += 1;
    try {
      const response = await fetchReally(...given);
      await response.clone().text();
      return response;
    } finally {
      fetching -= 1;
      fetched += 1;
    }
  };
})()"""


def watched(phone):
    """Returns once its stream is open, and the fetch that its greeting sets off is over."""
    phone.reload()
    phone.wait_for_function("() => window.heard && fetched && !fetching")
    return phone


def test_a_change_from_elsewhere_disturbs_no_typing(screens, table, cli):
    for line in ("add Aude --con 12", "add Bastien --con 10", "hit Aude Bastien 12 --type spell"):
        cli(line)
    gm, phone = screens.open(table.link), phone_of(screens, table, cli, "Bastien")
    gm.locator("#entry-3 summary").click()
    gm.locator("#body [data-at=left-hand] .name").click()
    gm.keyboard.type("2d")
    phone.get_by_label("d20").press_sequentially("1")

    cli("check Aude pass")
    cli("hit Aude Bastien 1 --type blunt --at chest")
    expect(member(gm, "Aude").locator(".hp")).to_have_text("26/39")
    expect(phone.locator(".gauge .hp")).to_have_text("19.5/32.5")
    gm.keyboard.type("6")
    phone.keyboard.type("7")
    expect(gm.locator("#blow [name=damage]")).to_have_value("2d6")
    expect(gm.locator("#body [aria-pressed=true]")).to_have_attribute("data-at", "left-hand")
    expect(gm.locator("#entry-3 .steps").first).to_be_visible()
    expect(phone.get_by_label("d20")).to_have_value("17")

    # Only the end of its link does.
    press(gm, "Players")
    press(gm, "Revoke Bastien")
    expect(phone.locator("main")).to_contain_text("This link was revoked")


def test_a_blow_in_the_making_does_not_pass_to_someone_else(screens, table, cli):
    cli("add Aude --con 12")
    cli("add Bastien --con 10")
    gm = screens.open(table.link)
    choose(gm, "Bastien")
    gm.keyboard.type("30")
    cli("remove Bastien")
    expect(gm.locator("#subject h2")).to_have_text("Aude")
    expect(gm.locator("#blow [name=damage]")).to_have_value("")


def test_screens_say_they_are_stale_and_catch_up_after_a_restart(screens, table, cli):
    cli("add Aude --con 12")
    pages = [screens.open(table.link), phone_of(screens, table, cli, "Aude")]
    for page in pages:
        hasten(page)
    table.stop(kill=True)
    cli("hit Aude 5 --type spell")
    for page in pages:
        expect(page.locator("#stale")).to_be_visible()
    table.start()
    for page in pages:
        expect(page.locator(".gauge .hp")).to_have_text("34/39")
        expect(page.locator("#stale")).to_be_hidden()


def test_a_phone_gets_over_sleep_and_a_dead_stream_and_spares_a_stopped_table(screens, table, cli):
    cli("add Aude --con 12")
    phone = phone_of(screens, table, cli, "Aude")
    phone.clock.install()
    phone.add_init_script(WATCHED)
    sleep = """hidden => {
        Object.defineProperty(document, "hidden", {value: hidden, configurable: true});
        document.dispatchEvent(new Event("visibilitychange"));
    }"""
    watched(phone)
    phone.evaluate(sleep, True)
    cli("hit Aude 5 --type spell")
    assert phone.evaluate("!fetching && streams.every((each) => each.readyState === each.CLOSED)")
    expect(phone.locator(".gauge .hp")).to_have_text("39/39")
    phone.evaluate(sleep, False)
    expect(phone.locator(".gauge .hp")).to_have_text("34/39")

    # A stream that dies in silence is replaced.
    phone.wait_for_function("() => !fetching")
    phone.evaluate("() => { window.deaf = true; window.heard = false }")
    cli("hit Aude 4 --type spell")
    phone.wait_for_function("() => window.heard")
    expect(phone.locator(".gauge .hp")).to_have_text("34/39")
    phone.evaluate("() => { window.deaf = false }")
    phone.clock.fast_forward(26_000)
    expect(phone.locator(".gauge .hp")).to_have_text("30/39")

    # A table that has stopped is asked once in thirty seconds.
    watched(phone).evaluate("""() => {
        window.fetch = async () => { fetched += 1; throw new TypeError() };
        streams.at(-1).dispatchEvent(new Event("error"));
    }""")
    asked = []
    for _ in range(2):
        phone.clock.run_for(300_000)
        asked.append(phone.evaluate("fetched + streams.length"))
    assert 9 <= asked[1] - asked[0] <= 10
    expect(phone.locator("#stale")).to_be_visible()


def test_a_double_tap_ends_one_turn(screens, table, cli):
    cli("add Loup --con 8 --npc")
    gm = screens.open(table.link)
    # Every press that is not stopped sends its form, so there is nothing to wait for after the last.
    gm.evaluate("addEventListener('submit', () => (window.sent = (window.sent ?? 0) + 1), true)")
    gm.get_by_role("button", name="End turn").dblclick(delay=60)
    settle(gm)
    assert (gm.evaluate("window.sent"), len(table.entries())) == (1, 2)


def test_a_blow_lands_once_whether_its_answer_is_lost_or_is_a_proxy_s_own_page(screens, table, cli):
    cli("add Aude --con 12")
    gm, tries = screens.open(table.link), []

    def lose_the_reply(route):
        tries.append(route.fetch() if not tries else None)
        route.fulfill(status=404, content_type="text/html", body="<h1>Tunnel not found</h1>")

    gm.route("**/gm/do", lambda route: (route.fetch(), route.abort()), times=1)
    strike(gm, "Aude", "chest", "2")
    expect(gm.locator("#toast")).to_contain_text("Aude takes 2 damage")
    assert table.character("Aude")["hp"] == 37

    gm.route("**/gm/do", lose_the_reply)
    strike(gm, "Aude", "chest", "5")
    expect(gm.locator("#toast")).to_contain_text("Your action did count, once.Aude takes 5 damage")
    assert ("Tunnel" in gm.content(), table.character("Aude")["hp"]) == (False, 32)


def test_a_correction_is_previewed_again_when_the_campaign_moves(screens, table, cli):
    cli("add Aude --con 12")
    cli("hit Aude 13 --type spell")
    gm = screens.open(table.link)
    gm.locator("#entry-2 summary").click()
    press(gm, "Correct")
    gm.locator("dialog [name=damage]").fill("3")
    corrected = gm.locator("dialog .changes tbody b").first
    expect(corrected).to_have_text("36/39")
    cli("hit Aude 1 --type spell")
    expect(corrected).to_have_text("35/39")
    press(gm, "Apply the correction")
    expect(member(gm, "Aude").locator(".hp")).to_have_text("35/39")


def test_screens_follow_a_switch_of_campaign(screens, table):
    gm, other = screens.open(table.link), screens.open(table.link)
    gm.get_by_role("link", name="Campaigns").click()
    press(gm, "Try the demonstration")
    expect(member(other, "Mordrec")).to_be_visible()
    gm.get_by_role("link", name="Campaigns").click()
    press(gm, f"Open {table.path.stem}")
    expect(other.locator(".welcome")).to_contain_text("Nobody is in play yet")


def test_plain_http_on_a_lan(playwright, cli):
    """Pages on loopback count as secure, which hides what phones lack. The name still leads to loopback."""
    cli("new")
    cli("add Aude --con 12")
    name = f"{socket.gethostname().partition('.')[0]}.local".lower()
    screens = Screens(chromium.launch(playwright, f"--host-resolver-rules=MAP {name} 127.0.0.1"))
    with Served(cli.path, "--lan") as table:
        gm = screens.open(f"http://{name}:{table.port}/join/{table.token}")
        phone = screens.open(f"http://{name}:{table.port}{cli.json('invite Aude')['path']}", PHONE)
        assert not phone.evaluate("isSecureContext")
        gm.locator("#body [data-at=chest] .name").click()
        gm.keyboard.type("13\n")
        press(phone, "Pass")
        expect(gm.locator("#entry-3")).to_contain_text("Aude passes")
    screens.close()
    screens.browser.close()


def test_forms_work_before_the_scripts_have_loaded(screens, table, cli):
    cli("add Aude --con 12")
    cli("hit Aude 12 --type spell")
    cli("add Loup --con 8 --npc")
    phone = screens.open(table.origin + cli.json("invite Aude")["path"], PHONE, java_script_enabled=False)
    phone.get_by_role("button", name="Fail").click()
    expect(phone.locator("#self .badge")).to_have_text("unconscious")
    gm = screens.open(table.link, java_script_enabled=False)
    gm.get_by_role("button", name="End turn").click()
    expect(gm.locator("#clock .turn")).to_have_text("Turn 2")


def test_the_story_and_the_rules_follow_the_campaign(screens, table, cli):
    cli("add Aude --con 12")
    gm = screens.open(table.link)
    gm.get_by_role("link", name="Story").click()
    cli("hit Aude 5 --type spell")
    expect(gm.locator(".episodes")).to_contain_text("Aude takes 5 damage")

    gm.get_by_role("link", name="Rules").click()
    reach(gm.locator('[name="settings.rounding"]')).select_option("up")
    cli("rules --set bleeding=eighths")
    expect(gm.locator('[name="settings.bleeding"]')).to_have_value("eighths")
    press(gm, "See the effect")
    gm.get_by_role("button", name="Play by these rules").click()
    expect(gm.locator("#differences tbody th")).to_contain_text(["Bleeding", "Rounding"])
