"""What each moment of the GM's screen shows and spares, and the keys and selections that go with it."""

from playwright.sync_api import expect

from tests.browser.dialogs import open_dialog
from tests.browser.screens import PHONE_390, choose, field, member, press, settle, strike

CAST = """
add Aude --con 12 --armour mail-gambeson --skill 65 --damage 2d6+2 --type slashing
add Bastien --con 10
weapon Bastien bow --skill 70 --damage 1d8 --type piercing
weapon Bastien dagger --skill 50 --damage 1d4 --type slashing
add Gobelin --con 30 --count 3 --skill 40 --damage 1d4 --type blunt --encounter Cave
add Ogre --con 20 --encounter Den
"""
MENUS = """() => [...document.querySelectorAll(".menu")].map(menu => [
    menu.firstElementChild.textContent.trim(),
    [...menu.querySelectorAll("button, a")].map(item => item.textContent.trim()),
])"""
CUT = """all => all
    .filter(it => it.scrollHeight > it.clientHeight + 1 || it.scrollWidth > it.clientWidth + 1)
    .map(it => it.textContent)"""


def in_sight(gm, selector):
    return gm.locator(f"{selector} :is(button, summary, input, select):visible")


def last_command(table):
    return table.entries()[-1]["command"]


def test_each_moment_has_its_buttons_and_short_menus_of_distinct_names(screens, table, script, cli):
    script(CAST)
    gm = screens.open(table.link, locale="fr-FR")

    def shows(moment, heading, *buttons):
        expect(gm.locator("#clock")).to_have_attribute("data-moment", moment)
        expect(gm.locator("h1 > span").first).to_have_text(heading)
        expect(gm.locator("#clock button:not(#undo, #redo)")).to_have_text(buttons)
        menus = gm.evaluate(MENUS)
        assert [name for name, _ in menus] == ["Combat", "Outils", "Agir", "Gérer"]
        assert max(len(items) for _, items in menus) <= 7
        items = [item for _, items in menus for item in items]
        assert len(set(items)) == len(items)

    shows("preparing", "Jour 1", "Rencontres")
    cli("add Rat --con 3 --npc")
    shows("fighting", "Tour 1", "Fin du tour", "Suivant")
    script("remove Rat\nencounter start Cave\nhit Aude 11 --type slashing --at abdomen\nnext")
    expect(gm.locator(".alarm")).to_be_visible()
    shows("fighting", "Tour 1", "Fin du tour", "Suivant")
    gm.locator("#prepared-later summary").click()
    expect(gm.locator("#prepared-later .actions button")).to_have_text(["Renfort"])
    cli("encounter end")
    shows("resting", "Jour 1", "Fin du tour", "Passer des jours")
    expect(gm.locator("#prepared-now .actions button")).to_have_text(["Lancer"])
    script("staunch Aude\nrest 7")
    shows("resting", "Jour 8", "Rencontres", "Passer des jours")
    # A GM who keeps no order of play has the most in the menus.
    cli("add Rat --con 3 --npc")
    shows("fighting", "Tour 1", "Fin du tour", "Suivant")


def test_the_attack_form_at_rest_and_as_the_gm_left_it(screens, table, script):
    script(CAST + "encounter start Cave\nnext Bastien")
    gm = screens.open(table.link, locale="fr-FR")
    button, preview = gm.locator("#strike"), gm.locator("#blow .preview:not([aria-busy])")
    expect(gm.locator("#doer")).to_have_text("Bastien a la main")
    expect(button).to_have_text("Choisissez sa cible")
    expect(button).to_be_disabled()
    gm.keyboard.type("3")
    expect(button).to_have_text("Frapper Bastien")
    gm.keyboard.press("Backspace")

    choose(gm, "Gobelin 1")
    expect(preview).to_contain_text("Bastien attaque Gobelin 1")
    # Two weapons, the damage, the fold and the button.
    expect(in_sight(gm, "#blow")).to_have_count(5)

    field(gm, "roll").fill("1")
    field(gm, "type").select_option("fire")
    expect(gm.locator(".chip small")).to_have_text(["1d8 · feu", "1d4 · feu"])
    expect(gm.locator("#at option").first).to_have_text("Tout le corps")
    gm.get_by_label("Cacher le résultat").check()
    expect(preview).to_have_text("Le résultat reste caché jusqu’à ce que l’attaque soit jouée.")
    expect(gm.locator(".chip b")).to_have_text(["70 %", "50 %"])
    gm.locator("#options summary").click()
    expect(gm.locator("#options summary")).to_contain_text("Jet 1")
    gm.locator("#options summary").click()
    press(gm, "Attaquer Gobelin 1")
    expect(gm.locator("#toast")).to_contain_text("Gobelin 1 encaisse")

    gm.reload()
    expect(gm.locator("#blow [name=roll]")).to_be_visible()
    expect(gm.get_by_label("Cacher le résultat")).to_be_checked()

    # Whoever has the go deals what lands on a foe, but neither a fall nor a blow on a friend.
    for name, kind, by in (("Gobelin 2", None, "Bastien"), ("Gobelin 3", "fall", None), ("Aude", None, None)):
        strike(gm, name, None, "1", kind)
        assert last_command(table).get("by") == by


def test_several_begins_afresh_and_ends_with_any_action(screens, table, script):
    script(
        CAST + "enter 'Gobelin 1' 'Gobelin 2' 'Gobelin 3'\nhit Aude Bastien 11 --type slashing --at abdomen"
    )
    gm = screens.open(table.link)
    press(gm, "Several")
    for name in ("gobelin 1", "gobelin 2"):
        gm.get_by_label("Find").fill(name)
        gm.keyboard.press("Enter")
    gm.keyboard.type("2\n")
    settle(gm)
    assert last_command(table)["targets"] == ["Gobelin 1", "Gobelin 2"]

    press(gm, "Several")
    for name in ("Aude", "Bastien"):
        member(gm, name).click()
    expect(gm.locator("#subject h2")).to_have_text("2 characters")
    press(gm.locator("#subject"), "Bandage")
    strike(gm, "Gobelin 3", None, "2")
    assert last_command(table)["targets"] == ["Gobelin 3"]


def test_keys_work_from_the_form_s_fields(screens, table, script, cli):
    script(CAST + "enter 'Gobelin 1' 'Gobelin 2' 'Gobelin 3'")
    gm = screens.open(table.link)
    choose(gm, "Gobelin 1")

    def typed(keys):
        gm.keyboard.type(keys)
        settle(gm)
        return last_command(table)

    assert typed("3l35\n").items() >= {"kind": "hit", "damage": "3", "at": 35}.items()
    assert typed("n")["kind"] == "next"
    # The key opened the fold for one blow.
    expect(gm.locator("#blow [name=d100]")).to_be_hidden()

    choose(gm, "Gobelin 1")
    gm.keyboard.type("qbas4")
    expect(gm.locator(".chip")).to_have_count(2)
    assert typed("\n").items() >= {"kind": "attack", "attacker": "Bastien", "damage": "4"}.items()

    cli("hit 'Gobelin 2' 30 --type spell")
    expect(gm.locator(".check")).to_have_count(1)
    assert typed("c")["kind"] == "check"
    cli("hit Aude 12 --type spell")
    expect(gm.locator(".owed h2")).to_have_text("Aude")
    assert typed("c2\n").items() >= {"kind": "check", "name": "Aude"}.items()
    assert table.character("Aude")["checks"] == []


def test_a_phone_cuts_no_message_and_no_button(screens, table, script):
    script(CAST + "encounter start Cave\nnext")
    gm = screens.open(table.link, PHONE_390, "fr-FR")
    gm.locator("button.tab").tap()
    gm.get_by_role("button", name="Les faire attaquer").tap()
    choose(gm, "Bastien")
    press(gm, "Attaquer Bastien")
    expect(gm.locator("#toast")).to_contain_text("Gobelin 3 attaque Bastien")
    assert gm.locator("#toast, .toolbar :is(button, summary)").evaluate_all(CUT) == []

    dialog = open_dialog(gm, f"amend?entry={len(table.entries())}")
    dialog.get_by_label("Modificateur").fill("100")
    expect(dialog.get_by_role("button", name="Appliquer la correction")).to_be_in_viewport(ratio=1)


def test_the_demonstration_teaches_a_first_blow_in_three_hints(screens, table):
    table.gm.post("/campaigns/demo")
    gm = screens.open(table.link)
    hint = gm.locator("#hints li:visible")
    expect(hint).to_contain_text("1/3")
    choose(gm, "Mordrec")
    expect(hint).to_contain_text("2/3")
    gm.keyboard.type("8")
    expect(hint).to_contain_text("3/3")
    press(gm, "Strike Mordrec")
    expect(hint).to_have_count(0)
    gm.reload()
    expect(gm.locator("#hints")).to_be_hidden()
