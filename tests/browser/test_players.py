"""Phones and the shared screen."""

from playwright.sync_api import expect

from balafre import Campaign
from tests.browser.network import hasten
from tests.browser.screens import PHONE, press, violations
from tests.browser.three_phones import CAST, TELEVISION, fight, propose

OUT_OF_SIGHT = """() => [...document.querySelectorAll(".hero, .hero h2, .hero .hp, #whose, #last-blow")]
    .filter((part) => {
        const { right, bottom, height } = part.getBoundingClientRect();
        return right > innerWidth || bottom > innerHeight || height < 24;
    })
    .map((part) => part.outerHTML)"""
CUT = """() => [...document.querySelectorAll(".hero, .hero h2, .badges, .lineup b, #whose, #last-blow")]
    .filter((box) => box.scrollHeight > box.clientHeight + 3 || box.scrollWidth > box.clientWidth + 1)
    .map((box) => box.outerHTML)"""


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


def test_the_gm_moves_a_proposed_attack_to_a_foe_with_another_body(screens, table, cli, script):
    script(f"{CAST}add Araignée --con 8 --npc --body spider")
    with Campaign.open(cli.path) as campaign:
        campaign.player("Aude").propose("attack", target="Mordrec", aim="left-hand", roll=1, damage=3)
    gm = screens.open(table.link)
    press(gm.locator(".proposal"), "Change")
    aim = gm.locator("dialog [name=aim]:visible")
    expect(aim).to_have_value("left-hand")
    gm.locator("dialog [name=who]").select_option(label="Araignée")
    expect(aim.locator("[value=left-hand]")).to_have_count(0)
    aim.select_option("abdomen")
    press(gm.locator("dialog footer"), "Accept")
    played = table.entries()[-1]["command"]
    assert (played["target"], played["aim"]) == ("Araignée", "abdomen")


def test_a_phone_polls_while_its_stream_is_held_back(screens, table, cli):
    cli("add Aude --con 12")
    phone, held = screens.open(table.origin + cli.json("invite Aude")["path"], PHONE), []
    phone.route("**/events", lambda route: held.append(route))
    hasten(phone)
    phone.reload()
    for damage, left in ((5, "34/39"), (1, "33/39")):
        cli(f"hit Aude {damage} --type spell")
        expect(phone.locator(".gauge .hp")).to_have_text(left)
    expect(phone.locator("#stale")).to_be_hidden()
    assert len(held) == 1
    with phone.expect_response(lambda answer: answer.url.endswith("/view") and answer.status == 304):
        pass


def test_a_player_aims_at_a_part_of_the_target_s_own_body(screens, table, cli, script):
    script(CAST + "add Araignée --con 10 --npc --body spider\nnext")
    phone = screens.open(table.origin + cli.json("invite Aude")["path"], PHONE, "fr-FR")
    phone.add_init_script("navigator.wakeLock.request = async (kind) => ((window.awake = kind), {})")
    phone.reload()
    phone.wait_for_function("() => window.awake === 'screen'")
    aim = phone.locator("[name=aim]:enabled")
    phone.locator("#attack").get_by_label("Araignée").check()
    expect(aim).not_to_contain_text("Main gauche")
    aim.select_option("left-leg-1")
    expect(phone.locator("[data-chance]")).to_have_text(["50 %", "40 %"])
    cli("hit Aude 1 --type spell --at chest")
    expect(phone.locator(".gauge .hp")).to_have_text("38/39")
    phone.locator("#story summary").first.click()
    expect(phone.locator("#story .steps")).to_contain_text("39 − 1 = 38")
    expect(phone.locator("[data-chance]")).to_have_text(["50 %", "40 %"])
    expect(phone.locator("#attack [name=at]")).to_be_hidden()
    propose(phone, "attack", "Araignée")
    assert table.gm.get("/api/proposals").json()["proposals"][0]["command"]["aim"] == "left-leg-1"


def test_a_refused_die_does_not_stay_and_an_answer_in_sight_goes_by_itself(screens, table, cli, script):
    script(CAST + "hit Aude 13 --type spell")
    phone = screens.open(table.origin + cli.json("invite Aude")["path"], PHONE, "fr-FR")
    phone.get_by_label("d20").fill("21")
    phone.keyboard.press("Enter")
    expect(phone.get_by_label("d20")).to_have_value("")
    press(phone, "Réussi")
    phone.clock.install()
    propose(phone, "attack", "Mordrec")
    (waiting,) = table.gm.get("/api/proposals").json()["proposals"]
    table.gm.post(f"/api/proposals/{waiting['id']}", json={"accept": False})
    expect(phone.locator("#proposal.dropped")).to_be_in_viewport()
    phone.evaluate("new Promise((seen) => new IntersectionObserver(seen).observe(document.body))")
    phone.clock.fast_forward(16_000)
    expect(phone.locator("#proposal")).to_have_count(0)


def test_the_shared_screen_cuts_nothing_and_proposals_hide_no_alert(screens, table, cli, script):
    script("""
        add "Céleste de Hautefeuille" --con 30 --count 6
        add "Garde du baron" --con 10 --npc --count 8 --skill 99 --damage 2 --type slashing
        effect "Céleste de Hautefeuille 1" Bénédiction --penalty -10
        effect "Céleste de Hautefeuille 1" "Poison lent" --lose 1
        hit "Céleste de Hautefeuille 1" 20 --type blunt --at left-hand
        hit "Céleste de Hautefeuille 1" 20 --type blunt --at right-shin
        hit "Céleste de Hautefeuille 2" 88 --type blunt --at chest
        next "Garde du baron 1"
        assault "Garde du baron" --on "Céleste de Hautefeuille 1" --seed 1
    """)
    gm = screens.open(table.link, {"viewport": {"width": 1280, "height": 800}}, "fr-FR")
    shared = screens.open(table.origin + cli.json("invite --screen")["path"], TELEVISION, "fr-FR")
    expect(shared.locator("#last-blow")).to_contain_text("1 encaisse")
    assert shared.evaluate(CUT) == []

    with Campaign.open(cli.path) as campaign:
        for number in (3, 4, 5):
            campaign.player(f"Céleste de Hautefeuille {number}").propose(
                "staunch", name="Céleste de Hautefeuille 1"
            )
    expect(gm.locator(".proposal")).to_have_count(3)
    for urgent in (gm.locator(".waiting").get_by_text("meurt").first, gm.locator(".waiting .check").first):
        expect(urgent).to_be_in_viewport(ratio=1)
    gm.set_viewport_size({"width": 1280, "height": 500})
    expect(gm.locator("#proposed")).to_be_in_viewport(ratio=1)
    gm.locator("#proposed").click()
    expect(gm.locator(".proposal .strong").first).to_be_in_viewport()
