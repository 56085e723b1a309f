"""The dialogs, as a French GM uses them."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.dialogs import open_dialog
from tests.browser.screens import choose, expect_order, press, to_dialog


def test_preparing_an_encounter_with_second_thoughts(screens, table, cli):
    gm = screens.open(table.link, locale="fr-FR")
    dialog, members = gm.locator("dialog"), gm.locator("dialog .listing h3")
    to_dialog(gm, "encounters")
    dialog.get_by_label("Nouvelle rencontre").fill("Le gué & la tour")
    gm.keyboard.press("Enter")
    dialog.get_by_role("button", name="Du bestiaire").click()
    dialog.get_by_label("Combien : Loup").fill("2")
    gm.keyboard.press("Enter")
    dialog.get_by_role("button", name="Une nouvelle fiche").click()
    for label, value in (("Nom", "Ysolde"), ("CON", "14")):
        dialog.get_by_label(label, exact=True).fill(value)
    dialog.get_by_label("Accords").select_option("feminine")
    dialog.get_by_label("Arme", exact=True).focus()
    for typed in ("Arc", "70", "1d8"):
        gm.keyboard.type(typed)
        gm.keyboard.press("Tab")
    dialog.get_by_text("Mains et effet").click()
    dialog.get_by_label("Mains").select_option("both")
    dialog.get_by_text("Casque, bouclier").click()
    dialog.get_by_label("Bouclier (%)").fill("15")
    gm.keyboard.press("Enter")
    expect(members).to_have_text(["Loup", "Ysolde"])
    ysolde = table.character("Ysolde")
    assert (ysolde["on_stage"], ysolde["sheet"]["shield_arm"], ysolde["sheet"]["gender"]) == (
        False,
        "left",
        "feminine",
    )
    assert [(each["name"], each["skill"], each["hands"]) for each in ysolde["weapons"]] == [
        ("Arc", 70, "both")
    ]

    dialog.get_by_label("Un de plus : Loup").click()
    expect(dialog.locator(".stepper b").first).to_have_text("3")
    dialog.get_by_text("Renommer ou supprimer").click()
    press(dialog, "Supprimer la rencontre")
    expect(members).to_have_count(0)
    press(dialog, "Annuler")
    expect(dialog.locator(".listing")).to_contain_text("Loup × 3 · Ysolde")
    press(dialog, "Lancer : Le gué & la tour")
    cli("add Aude --con 12")
    expect(gm.locator("#order .member")).to_have_count(5)

    to_dialog(gm, "initiative")
    expect(dialog.get_by_label("Loup")).to_be_focused()
    gm.keyboard.type("\n12\n9\n")
    expect_order(gm, "Ysolde", "Aude", "Loup 1", "Loup 2", "Loup 3")


@pytest.mark.parametrize("edition", ["wounds"])
def test_effects_checks_and_a_limit_to_suffocation(screens, table, cli):
    cli("add Aude --ste 60")
    cli("add Bastien --ste 50")
    gm = screens.open(table.link, locale="fr-FR")
    dialog, effect = gm.locator("dialog"), gm.locator("#subject").get_by_role("button", name="Effet")

    choose(gm, "Bastien")
    effect.click()
    expect(dialog).to_contain_text("règle maison")
    dialog.locator(".pick", has_text="Bénédiction").click()
    expect(dialog).to_be_hidden()
    effect.click()
    dialog.get_by_label("Changer les nombres : Poison").click()
    dialog.get_by_label("PV perdus par tour").fill("1d4")
    gm.keyboard.press("Enter")
    expect(dialog).to_be_hidden()
    blessing, poison = table.character("Bastien")["effects"]
    assert (blessing["penalty"], poison["name"], poison["lose"]) == (-10, "Poison", "1d4")

    open_dialog(gm, "ask").get_by_label("Quel test").fill("Escalade")
    dialog.get_by_label("Compétence").fill("50")
    expect(dialog.locator(".targets b")).to_have_text(["50 ou moins au d100", "60 ou moins au d100"])
    gm.keyboard.press("Enter")
    expect(gm.locator(".check")).to_have_count(2)

    offer = gm.locator("#suffocation")
    expect(offer).to_have_count(0)
    cli("hit Aude 25 --type blunt --at throat")
    offer.get_by_role("button", name="Non merci").click()
    gm.reload()
    expect(offer).to_be_attached()
    expect(offer).to_be_hidden()
    gm.evaluate("localStorage.clear()")
    gm.reload()
    offer.get_by_label("Tours").fill("2")
    gm.keyboard.press("Enter")
    expect(offer).to_have_count(0)
    assert table.character("Aude")["dies_in"] == 2


def test_a_formula_is_remembered_and_the_recap_is_copied_with_no_clipboard_api(screens, table, script):
    script("add Aude --con 12\nadd Loup --con 8 --npc --count 2\nnote Pluie --public")
    gm = screens.open(table.link, locale="fr-FR", permissions=["clipboard-read"])
    dialog = open_dialog(gm, "initiative")
    dialog.get_by_label("Aude").fill("5")
    dialog.get_by_label("Dés à lancer").fill("1d6+10")
    press(dialog, "Mettre dans cet ordre")
    expect_order(gm, "Loup 1", "Loup 2", "Aude")
    open_dialog(gm, "initiative")
    expect(dialog.get_by_label("Dés à lancer")).to_have_value("1d6+10")
    expect(dialog.get_by_label("Loup")).to_have_value(re.compile("1[1-6]"))
    press(dialog, "Tout vider")
    gm.keyboard.type("\n20\n")
    gm.keyboard.press("Enter")
    expect_order(gm, "Aude", "Loup 1", "Loup 2")

    gm.evaluate("window.clipboard = navigator.clipboard, delete Navigator.prototype.clipboard")
    press(gm, "Copier le résumé")
    expect(dialog.get_by_role("button", name="Copié")).to_be_visible()
    assert "« Pluie »" in gm.evaluate("clipboard.readText()")


def test_an_answer_to_what_if_follows_its_settings_and_the_fight(screens, table, script, cli):
    script("add Aude --con 12\nhit Aude 3 --at head\nturn")
    gm = screens.open(table.link)
    gm.goto(f"{table.origin}/history")
    bleeding, answer = gm.locator("[name='set.bleeding']"), gm.locator("#what-if .preview")
    bleeding.select_option("off")
    gm.locator("#what-if .strong").click()
    expect(answer).to_contain_text("33/39")
    cli("amend 2 --damage 4")
    expect(answer).not_to_contain_text("33/39")
    expect(answer).to_contain_text("29/39")
    bleeding.select_option(index=0)
    expect(answer.locator("table")).to_have_count(0)
