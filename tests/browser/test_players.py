"""Phones and the shared screen."""

from playwright.sync_api import expect

from tests.browser.screens import PHONE, press, violations
from tests.browser.three_phones import CAST, TELEVISION, fight, propose

OUT_OF_SIGHT = """() => [...document.querySelectorAll(".hero, .hero h2, .hero .hp, #whose, #last-blow")]
    .filter((part) => {
        const { right, bottom, height } = part.getBoundingClientRect();
        return right > innerWidth || bottom > innerHeight || height < 24;
    })
    .map((part) => part.outerHTML)"""


def test_a_whole_fight_with_three_phones(screens, table, cli, script):
    script(CAST)
    _, (aude, *_), shared = fight(screens, table, cli, table.origin)
    aude.get_by_label("Soigner", exact=True).check()
    assert violations(aude) == []

    script("add Garde --con 12 --count 5\nadd Loup --con 8 --minor --count 30\norder Loup\nnext")
    cli("hit 'Garde 1' 'Garde 2' 'Garde 3' 'Garde 4' 'Garde 5' 9 --type blunt --at head")
    expect(shared.locator("#last-blow")).to_contain_text("Garde 1 encaisse")
    expect(shared.locator(".hero")).to_have_count(8)
    for size in (TELEVISION["viewport"], {"width": 1920, "height": 1080}):
        shared.set_viewport_size(size)
        expect(shared.locator("#order [aria-current]")).to_be_in_viewport(ratio=1)
        assert shared.evaluate(OUT_OF_SIGHT) == []
    assert violations(shared) == []


def test_two_characters_on_one_phone_and_a_proposal_that_outlives_the_table(screens, table, cli, script):
    script(CAST)
    phone = screens.open(table.origin + cli.json("invite Aude")["path"], PHONE, "fr-FR")
    phone.goto(table.origin + cli.json("invite Bastien")["path"])
    cli("next")
    phone.get_by_role("link", name="À vous de jouer Aude").click()
    expect(phone.locator("h1")).to_have_text("Aude")
    expect(phone).to_have_title("À vous de jouer · Aude · Balafre")

    phone.locator("#attack").get_by_label("Mordrec").check()
    phone.locator("[name=roll]").fill("34")
    script("add Loup --con 8 --minor\norder Loup")
    expect(phone.locator("#attack")).to_contain_text("Loup")
    expect(phone.locator("#attack").get_by_label("Mordrec")).to_be_checked()
    expect(phone.locator("[name=roll]")).to_have_value("34")

    propose(phone, "attack", "Mordrec")
    table.stop()
    table.start()
    (waiting,) = table.gm.get("/api/proposals").json()["proposals"]
    table.gm.post(f"/api/proposals/{waiting['id']}", json={"accept": True})
    cli("turn")
    expect(phone.locator("#proposal b")).to_have_text("Le MJ a accepté")
    press(phone, "Vu")
    expect(phone.locator("#proposal")).to_have_count(0)


def test_a_phone_polls_while_its_stream_is_held_back(screens, table, cli):
    cli("add Aude --con 12")
    phone, held = screens.open(table.origin + cli.json("invite Aude")["path"], PHONE), []
    phone.route("**/events", lambda route: held.append(route))
    phone.reload()
    for damage, left in ((5, "34/39"), (1, "33/39")):
        cli(f"hit Aude {damage} --type spell")
        expect(phone.locator(".gauge .hp")).to_have_text(left)
    expect(phone.locator("#stale")).to_be_hidden()
    assert len(held) == 1
    with phone.expect_response(lambda answer: answer.url.endswith("/view") and answer.status == 304):
        pass
