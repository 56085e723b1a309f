"""A whole evening in French, from an empty campaign and with no terminal. The numbers come from the rules."""

import re

from playwright.sync_api import expect

from tests.browser.screens import choose, expect_order, field, from_menu, member, press, strike


def fill_sheet(gm, **fields):
    for name, value in fields.items():
        column = f"weapons.{name}" if name in ("skill", "damage") else name
        control = gm.locator(f"dialog [name='{column}']").first
        control.check() if value is True else control.fill(str(value))
    gm.locator("dialog [name=name]").first.press("Enter")


def prepare(gm, encounter, **fields):
    from_menu(gm, ".tools", "Rencontres")
    gm.get_by_label("Nouvelle rencontre").fill(encounter)
    gm.keyboard.press("Enter")
    gm.get_by_role("button", name="Une nouvelle fiche").click()
    fill_sheet(gm, **fields)
    expect(gm.locator("dialog .stepper b")).to_have_text(str(fields.get("count", 1)))
    gm.keyboard.press("Escape")
    expect(gm.locator(".encounter-card", has_text=encounter)).to_be_visible()


def next_is(gm, name):
    gm.keyboard.press("n")
    expect(member(gm, name)).to_have_attribute("aria-current", "step")
    expect(gm.locator("#subject h2")).to_have_text(name)


def attack(gm, target, **typed):
    choose(gm, target)
    for name, value in typed.items():
        field(gm, name).fill(str(value))
    gm.get_by_role("button", name=f"Attaquer {target}").click()
    expect(gm.locator("#blow [name=roll]")).to_have_value("")


def test_two_encounters(screens, table):
    gm = screens.open(table.link, locale="fr-FR")
    toast, dialog = gm.locator("#toast"), gm.locator("dialog")
    prepare(gm, "Le gué", name="Brigand", con=8, count=2, minor=True, skill=50, damage=9)
    table.play("add", name="Ogre", con=20, encounter="La tanière")
    for name, con in (("Aude", 12), ("Bastien", 10)):
        gm.keyboard.press("a")
        fill_sheet(gm, name=name, con=con, skill=60, damage=40)
        expect(gm.locator("#subject h2")).to_have_text(name)

    gm.get_by_role("button", name=re.compile(r"Lancer\s: Le gué")).click()
    expect(gm.locator("h1")).to_contain_text("Le gué")
    from_menu(gm, ".tools", "Initiative")
    for name, initiative in (("Bastien", 18), ("Brigand", 12), ("Aude", 7)):
        dialog.get_by_label(name).first.fill(str(initiative))
    dialog.get_by_role("button", name="Mettre dans cet ordre").click()
    expect_order(gm, "Bastien", "Brigand 1", "Brigand 2", "Aude")

    # 40 kills a brigand, who has 26 PV and dies at −8. He folds away and loses his go.
    next_is(gm, "Bastien")
    attack(gm, "Brigand 1", roll=60)
    expect_order(gm, "Bastien", "Brigand 2", "Aude")
    next_is(gm, "Brigand 2")
    # 9 is a quarter of the abdomen's 36: −10% on everything, and 1 PV a turn.
    attack(gm, "Aude", roll=50, d100=35)
    expect(member(gm, "Aude")).to_contain_text("30/39")
    next_is(gm, "Aude")
    choose(gm, "Brigand 2")
    expect(gm.locator(".chip b")).to_have_text("50 %")
    attack(gm, "Brigand 2", roll=51)
    expect(toast).to_contain_text("Manqué")
    next_is(gm, "Bastien")
    expect(toast).to_contain_text("Aude saigne et perd 1 PV (30 → 29)")
    expect(gm.locator("h1")).to_contain_text("Tour 2")
    attack(gm, "Brigand 2", roll=1)

    press(gm, "Fin du combat")
    expect(dialog).to_contain_text("Aude saigne encore")
    expect(dialog).to_contain_text("meurt dans 20 tours")
    dialog.get_by_role("button", name="Panser, Aude").click()
    expect(dialog).to_contain_text("Plus personne ne saigne")
    gm.keyboard.press("Escape")
    choose(gm, "Aude")
    expect(gm.locator("#body .recovery")).to_contain_text(re.compile(r"guéri dans \d+\sjours"))

    gm.get_by_role("button", name=re.compile(r"Lancer\s: La tanière")).click()
    expect_order(gm, "Bastien", "Aude", "Ogre")
    choose(gm, "Ogre")
    gm.get_by_role("button", name="Effet").click()
    dialog.locator(".pick", has_text="Poison").click()
    expect(gm.locator(".effects")).to_contain_text("jusqu’à la fin du tour 5")
    for name in ("Bastien", "Aude", "Ogre", "Bastien"):
        next_is(gm, name)
    expect(member(gm, "Ogre")).to_contain_text("63/65")
    strike(gm, "Ogre", "chest", "90")
    expect(gm.locator("#fallen")).to_contain_text("Ogre")
    press(gm, "Fin du combat")
    expect(dialog).to_contain_text("Plus personne ne saigne")
    expect_order(gm, "Bastien", "Aude")
    assert table.character("Aude")["hp"] == 29
