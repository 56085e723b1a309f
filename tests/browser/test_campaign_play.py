"""Goes, creatures and days, played at the GM's screen. The numbers come from the rules."""

import re

from playwright.sync_api import expect

from tests.browser.screens import (
    choose,
    expect_order,
    field,
    member,
    press,
    reach,
    settle,
    strike,
    to_dialog,
    violations,
)

MARKED, SPENT = ".member[aria-current] .name > span", ".member.spent .name > span"


def next_is(gm, name):
    press(gm, "Suivant")
    expect(gm.locator(MARKED)).to_have_text(name)


def named(label, name):
    return f"{label}\u00a0: {name}"


def test_three_turns_with_a_new_initiative_each(screens, table, script):
    script(
        """add Aude --con 12 --skill 60 --damage 1 --type slashing
        add Bastien --con 10
        add Loup --con 8 --count 2 --minor --skill 1 --damage 1 --type piercing --encounter Meute
        hit Aude 9 --type slashing --at abdomen"""
    )
    gm = screens.open(table.link, locale="fr-FR")
    press(gm, named("Lancer", "Meute"))

    def initiative(**numbers):
        dialog = to_dialog(gm, "initiative")
        for name, number in numbers.items():
            dialog.get_by_label(name).first.fill(str(number))
        press(dialog, "Mettre dans cet ordre")

    initiative(Aude=15, Bastien=10, Loup=5)
    expect(gm.locator(".initiative")).to_have_text(["15", "10", "5", "5"])
    for name in ("Aude", "Bastien", "Loup 1", "Loup 2", "Aude"):
        next_is(gm, name)

    # A new initiative starts from its highest, and a pack that attacks together has played.
    initiative(Aude=2, Bastien=8, Loup=17)
    expect_order(gm, "Loup 1", "Loup 2", "Bastien", "Aude")
    expect(gm.locator(MARKED)).to_have_text("Loup 1")
    expect(gm.locator("#doer")).to_have_text("Loup 1 a la main")
    gm.locator("button.tab").click()
    gm.keyboard.press("x")
    choose(gm, "Bastien")
    expect(gm.locator("#doer")).to_have_text("Loup ×2 attaquent")
    press(gm, "Attaquer Bastien")
    next_is(gm, "Bastien")
    expect(gm.locator(SPENT)).to_have_text(["Loup 1", "Loup 2"])
    for name in ("Aude", "Loup 1"):
        next_is(gm, name)

    # Anyone can be given the go, and those passed over keep theirs.
    initiative(Aude=11, Bastien=20, Loup=3)
    expect(gm.locator(MARKED)).to_have_text("Bastien")
    choose(gm, "Aude")
    press(gm, "Donner la main")
    expect(gm.locator(MARKED)).to_have_text("Aude")
    strike(gm, "Loup 1", None, "40")
    expect(gm.locator(".entry.death")).to_contain_text("Loup 1 meurt")
    for name in ("Bastien", "Loup 2", "Bastien"):
        next_is(gm, name)
    expect(gm.locator("h1 .turn")).to_have_text("Tour 4")
    # A quarter of the abdomen bleeds 1 PV a turn, and three turns have ended.
    assert table.character("Aude")["hp"] == 39 - 9 - 3
    expect(gm.locator("#log")).not_to_contain_text("a la main")

    press(gm, "Dégager les morts")
    expect(member(gm, "Loup 1")).to_have_count(0)
    press(gm, "Fin du combat")
    gm.keyboard.press("Escape")
    expect(to_dialog(gm, "aftercare")).to_contain_text("Qui reste prisonnier")
    gm.keyboard.press("Escape")
    expect(gm.locator("#prepared-now, #off-stage")).to_have_count(0)
    expect(reach(gm.locator("#fought .member"))).to_have_attribute("data-name", "Loup 2")
    choose(gm, "Loup 2")
    press(gm, named("Rejouer", "Meute"))
    expect(gm.locator("#prepared-now .encounter-card p")).to_have_text("Loup ×2")

    # A fight opens and closes on the first in the order, who can be struck even if already on show.
    press(gm, named("Lancer", "Meute"))
    expect(gm.locator("#subject h2")).to_have_text("Bastien")
    table.play("bench", names=["Loup 1", "Loup 2"])
    expect_order(gm, "Bastien", "Aude")
    press(gm, "Fin du combat")
    gm.keyboard.press("Escape")
    gm.keyboard.type("2\n")
    expect(gm.locator(".entry").first).to_contain_text("Bastien encaisse 2")


def test_a_crypt(screens, table, script):
    script(
        """add Aude --con 12 --skill 65 --damage 6 --type piercing
        add Squelette --con 8 --count 2 --bloodless --painless --relentless --takes piercing=1/2 --npc
        add Troll --con 20 --regenerates 3 --takes fire=2 --npc
        add Araignée --con 8 --body spider --npc
        weapon Araignée crochets --skill 50 --damage 2 --type piercing --hands none --effect poison
        next"""
    )
    gm = screens.open(table.link, locale="fr-FR")
    preview = gm.locator("#blow .preview:not([aria-busy])")

    choose(gm, "Squelette 1")
    expect(gm.locator("#body .traits li")).to_have_text(
        ["exsangue", "insensible", "implacable", "perforant ×½"]
    )
    field(gm, "roll").fill("25")
    gm.get_by_label("Viser").check()
    for at, chance in (("head", 65 - 40), ("left-thigh", 65 - 20), ("chest", 65 - 10)):
        expect(gm.locator(f"[data-at={at}] .chance")).to_have_text(f"{chance} %")
    gm.locator("[data-at=left-hand] .name").click()
    expect(gm.locator(".chip b")).to_have_text("45 %")
    expect(preview.locator(".traits")).to_contain_text("6 × 0,5 → 3")
    assert violations(gm) == []
    press(gm, "Attaquer Squelette 1")
    expect(gm.locator("[data-at=left-hand] .value")).to_have_text("5/8")
    assert table.entries()[-1]["command"]["aim"] == "left-hand"
    assert table.character("Squelette 1")["bleeding"] == 0
    expect(gm.locator(".chance")).to_have_count(0)

    # Criticals change the damage that is typed, or else the weapon's.
    choose(gm, "Troll")
    field(gm, "roll").fill("1")
    field(gm, "at").select_option("none")
    for sign, damage, dealt in (("×2", "", 12), ("½", "", 3), ("max", "2d4+1", 9)):
        field(gm, "damage").fill(damage)
        gm.get_by_role("button", name=sign).click()
        expect(preview.locator(".headline")).to_contain_text(re.compile(rf"encaisse {dealt}\sdégâts"))
    press(gm, "Attaquer Troll")
    press(gm, "Fin du tour")
    expect(member(gm, "Troll").locator(".hp")).to_have_text(f"{65 - 9 + 3}/65")
    strike(gm, "Troll", None, "4", "fire")
    press(gm, "Fin du tour")
    expect(member(gm, "Troll").locator(".hp")).to_have_text(f"{59 - 2 * 4}/65")

    choose(gm, "Araignée")
    expect(gm.locator("#body .part")).to_have_count(3 + 8)
    press(gm, "Donner la main")
    strike(gm, "Aude", "chest", "2")
    expect(member(gm, "Aude").locator(".effect")).to_contain_text("Poison")


def test_three_evenings(screens, table, script):
    script(
        """add Aude --con 12 --gender f --first-aid 60
        add Bastien --con 10
        add Mordrec --con 14 --skill 70 --damage 2d6 --type slashing --encounter Gué"""
    )
    gm = screens.open(table.link, locale="fr-FR")
    dialog, alarm, toast = gm.locator("dialog"), gm.locator(".alarm"), gm.locator("#toast")

    def next_evening():
        gm.goto("about:blank")
        assert table.gm.post(
            "/campaigns/new", data={"name": len(table.entries()), "edition": "pools"}
        ).is_success
        assert table.gm.post("/campaigns/open", data={"key": campaign}).is_success
        gm.goto(table.origin)
        expect(gm.locator("body")).to_have_attribute("data-campaign", campaign)

    campaign = gm.locator("body").get_attribute("data-campaign")
    # The first: Mordrec takes half of Bastien's hand, and Aude needs two tries to bandage it.
    press(gm, named("Lancer", "Gué"))
    choose(gm, "Mordrec")
    press(gm, "Donner la main")
    strike(gm, "Bastien", "left-hand", "5")
    expect(alarm.get_by_role("button")).to_have_text(["Panser"])
    next_is(gm, "Aude")
    for die, bleeding in (("61", 1), ("60", 0)):
        press(alarm, "Aude panse 60\u00a0%")
        dialog.get_by_label("Son dé").fill(die)
        press(dialog, "Panser")
        assert bool(table.character("Bastien")["bleeding"]) == bleeding
    press(gm, "Fin du combat")
    gm.keyboard.press("Escape")

    # The second: a week goes by, and leaves a scar.
    next_evening()
    press(gm, "Passer des jours")
    press(dialog, "Une semaine")
    press(dialog, "Passer ces jours")
    expect(gm.locator("h1")).to_have_text("Jour 8")
    choose(gm, "Bastien")
    expect(gm.locator("#scars li")).to_have_text("Main gauche Jour 1, de la main de Mordrec")
    expect(gm.locator("[data-at=left-hand] use[href='#mark-scar']")).to_have_count(1)
    gm.keyboard.type("oLe <b>baron</b> paie.")
    gm.get_by_label("Visible des joueurs").check()
    press(gm, "Noter")
    gm.keyboard.type("oIl ment.\n")
    settle(gm)
    expect(gm.locator(".entry").first).to_contain_text("Il ment.")

    # The third: Aude would bleed to death at the end of the turn, and the table waits for a second tap.
    next_evening()
    reach(gm.locator("#fought .member"))
    press(gm, named("Rejouer", "Gué"))
    press(gm, named("Lancer", "Gué"))
    table.play("hit", targets=["Aude"], damage=9, type="slashing", at="abdomen")
    table.play("edit", name="Aude", hp=-11.5)
    expect(alarm).to_contain_text("à la fin de ce tour")
    for name in ("Bastien", "Mordrec"):
        next_is(gm, name)
    for button in ("Suivant", "Fin du tour"):
        played = len(table.entries())
        press(gm, button)
        expect(toast).to_contain_text("Aude meurt à la fin de ce tour. Touchez encore")
        assert len(table.entries()) == played
    press(gm, "Fin du tour")
    expect(gm.locator(".entry.death")).to_contain_text("Aude meurt")
    press(gm, "Annuler")
    choose(gm, "Bastien")
    press(gm, "Donner la main")
    press(alarm, "Bastien panse")
    assert table.entries()[-1]["command"].items() >= {"kind": "staunch", "by": "Bastien"}.items()
    expect(alarm).to_have_count(0)

    press(gm, "Copier le résumé")
    expect(dialog.locator("textarea")).to_have_value(re.compile("baron"))
    assert "Il ment" not in dialog.locator("textarea").input_value()
