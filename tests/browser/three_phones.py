"""A whole fight in French, with a GM, three phones and the shared screen, at any address."""

from playwright.sync_api import expect

from tests.browser.screens import LAPTOP, PHONE, member

CAST = """
add Aude --con 12 --gender f
weapon Aude Épée --skill 70 --damage 2d6+2 --type slashing
weapon Aude Arc --skill 60 --damage 1d8 --type piercing --hands both
add Bastien --con 10 --skill 55 --damage 1d8 --type blunt
add Céleste --con 11 --gender f
add Mordrec --con 10 --npc --skill 70 --damage 1d6 --type slashing --encounter Gué
add Ombre --con 8 --npc --hidden --encounter Gué
encounter start Gué
order Aude Ombre Mordrec Bastien Céleste
"""
TELEVISION = {"viewport": {"width": 1280, "height": 720}}


def tap(scope, name):
    """By the keyboard, which the guard against double taps lets by."""
    scope.get_by_role("button", name=name, exact=True).press("Enter")


def propose(phone, kind, target, **fields):
    if not phone.locator(f"#{kind}").is_visible():
        phone.locator(f"[name=act][value={kind}]").check()
    form = phone.locator(f"#{kind}")
    form.get_by_label(target).check()
    for name, value in fields.items():
        form.locator(f"[name={name}]").fill(value)
    tap(form, "Proposer au MJ")
    expect(phone.locator("#proposal")).to_contain_text("En attente du MJ")
    expect(form).to_be_hidden()


def fight(screens, table, cli, origin, **options):
    """Returns the pages. `CAST` has been played. The GM is on the table's own machine."""

    def opened(path, device):
        return screens.open(origin + path, device, "fr-FR", **options)

    def to_next(name):
        gm.locator("#next").press("Enter")
        expect(member(gm, name)).to_have_attribute("aria-current", "step")

    gm = screens.open(table.link, LAPTOP, "fr-FR")
    phones = [opened(cli.json("invite", name)["path"], PHONE) for name in ("Aude", "Bastien", "Céleste")]
    (aude, bastien, celeste), shared = phones, opened(cli.json("invite --screen")["path"], TELEVISION)
    card = gm.locator(".proposal")

    to_next("Aude")
    expect(aude.locator("#call")).to_have_text("À vous de jouerEnsuite : Mordrec")
    expect(bastien.locator("#whose b")).to_have_text("Aude a la main")
    aude.get_by_label("Arc").check()
    propose(aude, "attack", "Mordrec", roll="12", damage="6", at="20")
    expect(card).to_contain_text("Mordrec encaisse 6 dégâts au thorax (32,5 → 26,5 PV)")
    tap(card, "Accepter")
    expect(aude.locator("#proposal b")).to_have_text("Le MJ a accepté")
    expect(celeste.locator("#story")).to_contain_text("Aude touche Mordrec. Mordrec est blessé.")
    expect(shared.locator("#last-blow")).to_contain_text("Aude touche Mordrec.")
    assert table.entries()[-1]["command"]["weapon"] == "Arc"

    cli("next")
    expect(member(gm, "Ombre")).to_have_attribute("aria-current", "step")
    to_next("Mordrec")
    expect(bastien.locator("#whose")).to_contain_text("Ensuite : vous")
    celeste.evaluate("scrollTo(0, 900)")
    cli("attack Mordrec Céleste --roll 5 --damage 16 --at abdomen")
    expect(celeste.locator("#call")).to_contain_text("Test à faire")
    expect(celeste.locator("#call")).to_be_in_viewport(ratio=1)
    expect(celeste.locator("#owed")).not_to_be_in_viewport()
    celeste.locator("#call").click()
    celeste.get_by_label("d20").fill("1")
    celeste.keyboard.press("Enter")
    expect(gm.locator("#log")).to_contain_text("Céleste réussit son test de Résistance")
    expect(aude.locator("#story")).to_contain_text("Mordrec touche Céleste. Céleste est blessée.")

    to_next("Bastien")
    propose(bastien, "attack", "Mordrec")
    tap(card, "Écarter")
    expect(bastien.locator("#proposal b")).to_have_text("Le MJ a écarté votre proposition")
    propose(bastien, "staunch", "Céleste")
    expect(card).to_contain_text("Bastien veut panser Céleste")
    tap(card, "Accepter")
    expect(celeste.locator("#story")).to_contain_text("Céleste reçoit un pansement")

    to_next("Céleste")
    propose(celeste, "heal", "Céleste", points="9")
    expect(card).to_contain_text("Céleste veut soigner Céleste")
    tap(card, "Modifier")
    gm.locator("dialog").get_by_label("PV globaux", exact=True).check()
    gm.locator("dialog [name=points]").fill("4")
    gm.keyboard.press("Enter")
    expect(celeste.locator(".gauge .hp")).to_have_text("23,75/35,75")

    to_next("Aude")
    expect(shared.locator("#heading")).to_contain_text("Tour 2")
    expect(aude.get_by_label("Arc")).to_be_checked()
    propose(aude, "attack", "Mordrec", roll="3", damage="5", at="20")
    expect(card).to_contain_text("Aude veut attaquer Mordrec")
    tap(card, "Modifier")
    expect(gm.locator("dialog [name=damage]")).to_have_value("5")
    gm.locator("dialog [name=damage]").fill("50")
    expect(gm.locator("dialog .preview")).to_contain_text("Mordrec encaisse 50 dégâts")
    gm.keyboard.press("Enter")
    expect(aude.locator("#proposal b")).to_have_text("Le MJ a accepté, avec un changement")
    expect(shared.locator("#last-blow")).to_contain_text("Mordrec meurt.")
    expect(card).to_have_count(0)

    for page in (*phones, shared):
        assert "Ombre" not in page.content()
    cli("encounter end")
    for page in (*phones, shared):
        expect(page.locator("main")).not_to_contain_text("Mordrec meurt")
        expect(page.locator("#stale")).to_be_hidden()
    return gm, phones, shared
