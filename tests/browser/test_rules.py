"""House rules entered on the Rules page, as a GM does."""

from playwright.sync_api import expect

from tests.browser.screens import PHONE_390, member, press, reach, settle, strike, violations

MID_CAMPAIGN = """
add Aude --con 12 --armour leather --skill 60 --damage 2d6 --type slashing
add Bastien --con 10 --skill 50 --damage 1d8 --type piercing
add Brigand --con 8 --npc
add Loup --con 8 --count 2 --encounter Meute --skill 50 --damage 1d6 --type piercing
hit Aude 6 --type blunt --at left-hand
hit Bastien 4 --type blunt --at right-shin
hit Brigand 99 --type blunt --at left-foot
"""
SEVEN = """Localisation\td100\tRéserve
Jambe droite\t1-20\t3
Jambe gauche\t21-40\t3
Abdomen\t41-55\t3
Poitrine\t56-60\t3
Bras droit\t61-75\t2
Bras gauche\t76-90\t2
Tête\t93-100\t2
"""
PASTE = """(field, text) => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text", text);
  field.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
}"""
# The next edit brings them back.
UNTOUCHED_GO = """() => document.querySelectorAll(".rule, .line[data-row]").forEach((part) => {
  if (!part.matches(".added, :has(.added, .changed)")) part.remove();
})"""


def violations_of_the_draft(page):
    """The whole rulebook takes axe seconds, and is checked with the other pages."""
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    page.evaluate(UNTOUCHED_GO)
    return violations(page)


def fill(page, label, text):
    page.get_by_label(label, exact=True).fill(text)
    settle(page)


def test_a_gm_enters_seven_locations_and_an_armour_in_mid_campaign_and_plays_on(table, script, screens, cli):
    script(MID_CAMPAIGN)
    gm, entries = screens.open(table.link, locale="fr-FR"), len(table.entries())
    gm.get_by_role("link", name="Règles").click()
    locations = gm.locator(".of-locations")
    reach(locations.locator("textarea")).fill(SEVEN)
    press(locations, "Remplir la table")
    expect(locations.locator("[data-row]")).to_have_count(7)
    expect(gm.locator(".d100")).to_contain_text("Aucune localisation pour 91–92.")
    expect(gm.locator(".d100 .gap")).to_have_attribute("width", "2")
    fill(gm, "Tête · d100", "88-100")
    expect(gm.locator(".d100")).to_contain_text("se chevauchent en 88–90")
    fill(gm, "Tête · d100", "91-100")
    expect(gm.locator("figure [data-at]")).to_have_count(7)
    expect(gm.locator("figure .leader")).to_have_count(5)

    press(gm, "Ajouter une armure")
    gm.keyboard.type("Carapace")
    fill(gm, "Carapace · Contondant · CA", "trois")
    fill(gm, "Carapace · PD", "30")
    # A bad value is named at its field, and outlives even a reload with all the rest.
    gm.reload()
    expect(gm.locator(".of-armours .added")).to_contain_text("« trois » n’est pas un nombre")
    press(gm, "Voir où")
    expect(gm.get_by_label("Carapace · Contondant · CA")).to_be_focused()
    fill(gm, "Carapace · Contondant · CA", "3")
    assert (violations_of_the_draft(gm), len(table.entries())) == ([], entries)

    press(gm, "Voir l’effet")
    review = gm.locator("dialog[open]")
    expect(review.get_by_label("Main gauche (Aude)")).to_have_value("left-upper-arm")
    expect(review.get_by_label("Mollet droit (Bastien)")).to_have_value("jambe-droite")
    review.get_by_label("Mollet droit (Bastien)").select_option(label="Jambe gauche")
    expect(review.locator(".preview:not([aria-busy]) .forecast tbody th")).to_have_text(
        ["Aude", "Bastien", "Meute"]
    )
    expect(review.locator(".differences")).to_contain_text("Carapace")
    assert violations(gm) == []
    review.get_by_role("button", name="Jouer avec ces règles").click()
    expect(gm.locator("#differences")).to_contain_text("écarts avec l’édition")
    expect(gm.locator("#draft-bar")).to_be_hidden()
    assert len(table.entries()) == entries + 1

    with gm.expect_download() as saved:
        gm.get_by_role("link", name="Enregistrer dans un fichier").click()
    assert "already in force" in cli.refused("rules --load", saved.value.path())

    cli("edit Bastien --armour carapace")
    gm.get_by_role("link", name="Table", exact=True).click()
    strike(gm, "Bastien", "jambe-gauche", "9", "blunt")
    # Of CON 10: 4 before, then 9 less 3, at half on a limb.
    expect(member(gm, "Bastien")).to_contain_text("27,5/32,5")
    assert table.character("Bastien")["locations"]["jambe-gauche"]["hp"] == 20


def test_on_a_phone_a_draft_is_stepped_back_follows_the_table_and_comes_from_a_file(table, screens, cli):
    gm = screens.open(table.link, PHONE_390)
    gm.goto(f"{table.origin}/rules")
    fill(gm, "PV per point of score", "4")
    expect(gm.locator("[id='health.maximum'] > p")).to_contain_text("4 × CON")
    press(gm, "Plate: details")
    press(gm, "Remove")
    expect(gm.locator("#draft-bar")).to_contain_text("2 changes waiting")
    press(gm, "Take back the last change")
    cli("rules --set rounding=up")
    expect(gm.get_by_label("Rounding", exact=True)).to_have_value("up")
    expect(gm.locator("#draft-bar")).to_contain_text("1 change waiting")
    gm.get_by_role("link", name="Seconds in a turn").click()
    expect(gm.locator("[name='settings.turn_seconds']")).to_be_focused()
    gm.get_by_label("Gambeson · SPL", exact=True).evaluate(PASTE, "-4\t6\r\n-5\t11\r\n")
    expect(gm.locator("#draft-bar")).to_contain_text("5 changes waiting")
    expect(gm.get_by_label("Leather · PD", exact=True)).to_have_value("11")
    assert violations_of_the_draft(gm) == []
    press(gm, "Discard all")
    expect(gm.get_by_label("PV per point of score")).to_have_value("3.25")

    def upload(text):
        gm.locator("[type=file]").set_input_files(
            {"name": "ours.toml", "mimeType": "text/plain", "buffer": text}
        )

    upload(b'extends = "pools"\n[armours.plate]\npd = many')
    expect(gm.locator("#house .fault")).to_contain_text("Line 3")
    upload(b'extends = "pools"\n[armours.plate]\npd = 77')
    gm.get_by_role("button", name="Play by these rules").click()
    expect(gm.locator("#differences")).to_contain_text("77")
    press(gm, "Go back to the edition")
    gm.get_by_role("button", name="Play by these rules").click()
    expect(gm.locator("#house")).to_contain_text("No difference")
