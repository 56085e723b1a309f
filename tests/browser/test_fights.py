"""Whole fights, with the GM on a laptop and a player on a phone. The numbers come from the rules."""

import re

import pytest
from playwright.sync_api import expect

from tests import DATA
from tests.browser.screens import PHONE, choose, field, from_menu, member, press, settle, strike


def add(gm, name, score, armour=None, flag=None):
    gm.locator(".tools [data-dialog=add]").click()
    form = gm.locator("dialog form")
    form.locator("[name=name]").fill(name)
    form.locator("[name=con], [name=ste]").fill(str(score))
    if armour:
        form.locator("[name=armour]").select_option(armour)
    if flag:
        form.locator(f"[name={flag}]").check()
    form.locator("[name=name]").press("Enter")
    expect(gm.locator("#subject h2")).to_have_text(name)


def invite(gm, screens, name, **options):
    gm.locator("[data-dialog=players]").click()
    gm.locator("dialog li", has_text=name).get_by_role("button").last.click()
    link = gm.locator("#link").input_value()
    expect(gm.locator(".invitation svg")).to_be_visible()
    gm.keyboard.press("Escape")
    return screens.open(link, PHONE, **options)


def test_a_pools_fight_in_a_new_campaign(screens, table):
    gm = screens.open(table.link)
    add(gm, "Aude", 12, "mail-gambeson")
    add(gm, "Brigand", 8, flag="minor")
    add(gm, "Ombre", 9, flag="hidden")
    phone = invite(gm, screens, "Aude")
    hp = phone.locator(".gauge .hp")
    expect(hp).to_have_text("39/39")
    expect(phone.locator(".lineup li:not(.played)")).to_have_text(["Brigand unhurt"])

    # 11 − 2 of armour is a quarter of the abdomen's 36: −10% on everything, and 1 PV a turn.
    strike(gm, "Aude", "abdomen", "11")
    expect(hp).to_have_text("30/39")
    expect(phone.locator("[data-at=abdomen] use")).to_have_attribute("href", "#mark-bleeding")
    expect(phone.get_by_role("row", name="Mental actions")).to_contain_text("−2 / −10%")
    expect(member(gm, "Aude")).to_contain_text("dies in 21 turns")
    press(gm, "End turn")
    expect(gm.locator("#toast")).to_contain_text("Aude bleeds 1 PV (30 → 29)")
    expect(phone.locator(".turn")).to_contain_text("Turn 2")

    # 8 − 1 on the head costs 14, which is CON + 2: a check at 12 − 2.
    strike(gm, "Aude", "head", "8", "piercing")
    expect(gm.locator("#waiting .check")).to_contain_text("10 or less on a d20")
    phone.get_by_label("d20").fill("11")
    phone.keyboard.press("Enter")
    expect(member(gm, "Aude")).to_contain_text("unconscious")
    expect(gm.locator("#waiting .check")).to_have_count(0)

    press(gm.locator("#subject"), "Bandage")
    press(gm, "Wake")
    expect(phone.locator("#self .badge")).to_have_count(0)
    expect(phone.locator("#body .part use[href='#mark-staunched']")).to_have_count(2)

    strike(gm, "Brigand", None, "26")
    expect(phone.locator(".lineup li:not(.played)")).to_have_text(["Brigand down"])
    from_menu(gm, "#subject", "Finishing blow")
    press(gm.locator("dialog"), "Finish")
    expect(phone.locator(".lineup li:not(.played)")).to_have_text(["Brigand dead"])
    press(gm, "Undo")
    expect(phone.locator(".lineup li:not(.played)")).to_have_text(["Brigand down"])
    press(gm, "Redo")

    from_menu(gm, ".tools", "Pass days")
    gm.get_by_label("Number of days").fill("5")
    gm.keyboard.press("Enter")
    expect(hp).to_have_text("20/39")
    choose(gm, "Aude")
    press(gm, "Heal")
    gm.get_by_label("PV given back").fill("2,5")
    press(gm.locator("dialog"), "Heal")
    expect(hp).to_have_text("22.5/39")
    press(gm, "Repair")
    press(gm.locator("dialog"), "Repair")
    expect(phone.locator(".wear span")).to_have_text(["20/20 PD", "5/5 PD"])
    from_menu(gm, ".tools", "New fight")
    press(gm, "Begin")
    expect(gm.locator("h1 .turn")).to_have_text("Turn 1")
    expect(phone.locator(".turn")).to_contain_text("Day 6")
    assert "Ombre" not in phone.content()


@pytest.mark.parametrize("edition", ["wounds"])
def test_a_wounds_evening_in_french(screens, table):
    gm = screens.open(table.link, locale="fr-FR")
    press(gm, "Importer un tableau")
    gm.locator("dialog textarea").fill("Nom\tSTÉ\tArmure\nAude\t60\t\nBastien\tsoixante\tcuir")
    expect(gm.locator("dialog .fault")).to_contain_text("Ligne 3, colonne B")
    gm.locator("dialog textarea").fill("Nom\tSTÉ\tArmure\nAude\t60\t\nBastien\t50\tcuir")
    gm.get_by_role("button", name=re.compile(r"Importer 2\spersonnages")).click()
    expect(gm.locator(".member")).to_have_count(2)
    phone = invite(gm, screens, "Aude", locale="fr-FR")
    arm = phone.locator("[data-at=left-forearm]")

    # Four light wounds make a serious one; with STÉ 60, 21 is serious too, and two of those are critical.
    for wounds in ("1 légère", "2 légères", "3 légères", "1 grave"):
        strike(gm, "Aude", "left-forearm", "2")
        expect(arm.locator(".value")).to_have_text(wounds)
    strike(gm, "Aude", "left-forearm", "21")
    expect(arm.locator(".value")).to_have_text("1 critique")
    expect(phone.get_by_role("row", name="Bras gauche")).to_contain_text("impossible")
    press(gm, "Fin du tour")
    expect(phone.locator(".gauge .hp")).to_have_text("29/60")

    # That blow was 12, not 21: a light wound beside the serious one, which bleeds 1 PV rather than 2.
    gm.locator("#entry-6 summary").click()
    press(gm, "Corriger")
    gm.locator("dialog [name=damage]").fill("12")
    expect(gm.locator("dialog .changes tr", has_text="PV").first.locator("td")).to_have_text(
        ["29/60", "39/60"]
    )
    expect(phone.locator(".gauge .hp")).to_have_text("29/60")
    press(gm, "Appliquer la correction")
    expect(arm.locator(".value")).to_have_text(["1 grave", "1 légère"])

    press(gm, "Soigner")
    gm.get_by_label("une blessure grave").check()
    press(gm.locator("dialog"), "Soigner")
    expect(arm.locator(".value")).to_have_text("1 légère")

    from_menu(gm, "#subject", "Imposer une valeur ou un état")
    gm.get_by_label("PV globaux").fill("5")
    gm.locator("dialog summary").click()
    gm.get_by_label("thorax, critique").fill("1")
    press(gm, "Imposer")
    expect(phone.locator("#self .badges")).to_contain_text("suffoque")
    expect(phone.locator(".gauge .hp")).to_have_text("5/60")

    with gm.expect_popup() as opened:
        from_menu(gm, "#subject", "Imprimer la fiche")
    expect(opened.value.locator("h1")).to_have_text("Aude")


def test_attacks_and_blows_on_several(screens, table, cli):
    cli("add Aude --con 12 --skill 65 --damage 5d1 --type piercing")
    gm = screens.open(table.link)
    from_menu(gm, ".tools", "Bestiary")
    gm.get_by_label("How many: Brigand").fill("3")
    press(gm, "Add Brigand")
    expect(gm.locator("#subject h2")).to_have_text("Brigand 1")

    field(gm, "attacker").select_option(label="Aude")
    preview = gm.locator("#blow .preview")
    gm.locator("#blow [name=roll]").fill("66")
    expect(preview).to_contain_text("A miss (66, needed 65)")
    gm.locator("#blow [name=roll]").fill("65")
    expect(preview).to_contain_text("Brigand 1 takes 5 damage")
    press(gm, "Attack Brigand 1")
    expect(member(gm, "Brigand 1").locator(".hp")).to_have_text("21/26")

    press(gm, "Several")
    for name in ("Brigand 1", "Brigand 3", "Aude"):
        member(gm, name).click()
    gm.locator("#blow [name=type]").select_option("fire")
    gm.locator("#blow [name=damage]").fill("4")
    press(gm, "Strike 3 targets")
    expect(gm.locator(".member .hp")).to_have_text(["35/39", "17/26", "26/26", "22/26"])


def test_the_blow_that_lands_is_the_one_previewed(screens, table, cli):
    cli("add Géant --con 1000")
    gm = screens.open(table.link)
    gm.keyboard.type("3d1000")
    headline = gm.locator(".preview:not([aria-busy]) .headline")
    expect(headline).to_contain_text("Géant takes")
    previewed = headline.text_content()
    gm.keyboard.press("Enter")
    expect(gm.locator("#entry-2 .told")).to_have_text(previewed)


def test_a_whole_blow_by_keyboard(screens, table, cli):
    cli("add Aude --con 12")
    cli("add Bastien --con 10")
    gm = screens.open(table.link)
    gm.keyboard.press("j")
    expect(gm.locator("#subject h2")).to_have_text("Bastien")
    gm.locator("#body [data-at=head]").focus()
    for key in ("ArrowDown", "ArrowDown", "Enter", "8", "Enter"):
        gm.keyboard.press(key)
    expect(gm.locator("[data-at=chest] .value")).to_have_text("22/30")
    expect(gm.locator("#blow [name=damage]")).to_have_value("")
    for key, left in (("t", "21/30"), ("z", "22/30"), ("y", "21/30")):
        gm.keyboard.press(key)
        expect(gm.locator("[data-at=chest] .value")).to_have_text(left)
    gm.keyboard.press("b")
    expect(gm.locator("[data-at=chest] use")).to_have_attribute("href", "#mark-staunched")


def test_a_blow_by_touch_on_a_creature(screens, table, cli):
    cli("add Loup --con 8 --body quadruped --npc")
    gm = screens.open(table.link, PHONE)
    gm.locator("#body [data-at=head] .flesh").tap()
    gm.locator(".keypad").get_by_text("3").tap()
    gm.locator("#strike").tap()
    expect(member(gm, "Loup").locator(".hp")).to_have_text("20/26")


def test_from_a_step_to_its_rule_and_on_to_house_rules(screens, table, cli, tmp_path):
    cli("import", DATA / "roster-clean.csv")
    cli("hit Aude 6 --type piercing --at head")
    gm = screens.open(table.link)
    gm.locator("#entry-2 summary").click()
    with gm.expect_popup() as opened:
        gm.locator("#entry-2").get_by_role("link", name="Global PV").click()
    rules = opened.value
    rules.wait_for_load_state()
    expect(rules.locator(".rule:target h3")).to_contain_text("Global loss from the game")

    rules.get_by_label("Bleeding", exact=True).select_option("off")
    settle(rules)
    press(rules, "See the effect")
    press(rules, "Play by these rules")
    expect(rules.locator("[id='bleeding.rate'] .badge")).to_contain_text("house rule")
    assert table.character("Aude")["bleeding"] == 0

    house = tmp_path / "house.toml"
    answers = (
        ("hp_per_scor = 4", "#house .fault", "hp_per_score"),
        ("hp_per_score = 4", "dialog", "Play by"),
    )
    for text, place, answer in answers:
        house.write_text(f'extends = "pools"\n[health]\n{text}\n')
        with rules.expect_file_chooser() as chooser:
            rules.locator("[type=file]").click()
        chooser.value.set_files(house)
        expect(rules.locator(place)).to_contain_text(answer)
    house.write_text("saved again, after the preview")
    press(rules, "Play by these rules")
    expect(rules.locator("#differences")).to_contain_text("PV per point of score")
    assert table.character("Aude")["max_hp"] == 4 * 12


def test_looking_back(screens, table, cli):
    for line in ("add Aude --con 12", "hit Aude 9 --type blunt --at abdomen", "turn 2", "staunch Aude"):
        cli(line)
    gm = screens.open(table.link)
    gm.locator("#entry-2 summary").click()
    press(gm, "Strike out")
    expect(gm.locator("dialog .notice")).to_contain_text("Entry 4 has lost its point")
    gm.keyboard.press("Escape")

    gm.get_by_role("link", name="Story").click()
    expect(gm.locator(".hp-chart")).to_have_accessible_name("Aude’s PV over the fight: from 39 to 28.")
    gm.get_by_label("Bleeding").select_option("off")
    press(gm, "Replay that way")
    expect(gm.locator(".changes tbody tr").first.locator("td")).to_have_text(["28/39", "30/39"])
    assert len(table.entries()) == 4

    gm.get_by_role("link", name="Replay the table").click()
    for hp in ("28/39", "30/39", "39/39"):
        press(gm, "Previous entry")
        expect(gm.locator(".gauge .hp")).to_have_text(hp)
