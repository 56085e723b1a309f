"""The dialogs that import, export and print, and the bestiary's."""

from playwright.sync_api import expect

from tests.browser.screens import press, violations
from tests.exchange.support import two_sheets


def open_dialog(gm, name):
    gm.locator(f"[data-dialog={name}]").first.dispatch_event("click")
    return gm.locator("dialog[open]")


def give(dialog, name, data):
    dialog.locator("[type=file]").set_input_files({"name": name, "mimeType": "text/csv", "buffer": data})


def downloaded(gm, control):
    with gm.expect_download() as download:
        control.click()
    return download.value.path().read_bytes()


def test_an_evening_s_files(screens, table, cli):
    gm = screens.open(table.link)
    dialog, names = open_dialog(gm, "import"), gm.locator(".roster tbody th")
    # iOS greys out whatever `accept` names by an extension that it does not know.
    assert dialog.locator("[type=file]").get_attribute("accept") is None
    model = downloaded(gm, dialog.get_by_role("link", name="model"))

    give(dialog, "dos.csv", "nom;CON\nCéleste;9\nÉloi;9\n".encode("cp850"))
    dialog.get_by_label("Change the encoding").select_option("ms-dos")
    expect(names).to_have_text(["Céleste", "Éloi"])
    give(dialog, "windows.csv", "nom;CON\nZoé;9\n".encode("cp1252"))
    expect(names).to_have_text(["Zoé"])
    give(dialog, "model.csv", model)
    expect(dialog.get_by_role("row", name="Aude")).to_contain_text("bow (55%, 1d8, piercing, both hands)")
    expect(dialog.get_by_role("row", name="Brigand 5")).to_contain_text("The ford")
    assert violations(gm) == []
    give(dialog, "all.xlsx", two_sheets())
    expect(names).to_have_text(["Orque"])
    dialog.get_by_label("Lundi").check()
    expect(names).to_have_text(["Orque", "Aude"])
    dialog.get_by_label("Orques").uncheck()
    expect(names).to_have_text(["Aude"])
    # Were the page loaded again for its first character, it would drop a dialog opened meanwhile.
    gm.evaluate("window.loadedOnce = true")
    press(dialog, "Import 1 character")
    expect(gm.locator("#subject h2")).to_have_text("Aude")
    expect(gm.get_by_role("button", name="Strike Aude")).to_be_visible()
    expect(gm.locator(".welcome")).to_be_hidden()

    for line in ("fight Gué", "hit Aude 3 --at head", "fight Tour", "hit Aude 2 --at chest", "fight"):
        cli(line)
    expect(gm.locator("#log")).to_contain_text("Tour")
    dialog = open_dialog(gm, "export")
    log = dialog.get_by_role("button", name="Download Log")
    assert downloaded(gm, log).decode().startswith("# Tour")
    for label, title in (("Fight 1:", "# Gué"), ("The whole", "# Campaign log")):
        dialog.get_by_role("combobox").select_option(
            dialog.locator("option", has_text=label).get_attribute("value")
        )
        assert downloaded(gm, log).decode().startswith(title)

    dialog = open_dialog(gm, "print")
    expect(dialog.get_by_label("Aude")).to_be_checked()
    expect(dialog.get_by_text("Tick at least one")).to_be_hidden()
    dialog.get_by_label("Aude").uncheck()
    expect(dialog.get_by_text("Tick at least one")).to_be_visible()
    expect(dialog.get_by_role("button", name="Show the pages")).to_be_hidden()
    cli("remove Aude")
    expect(gm.locator(".welcome")).to_be_visible()
    assert gm.evaluate("window.loadedOnce")


def test_the_bestiary_is_searched_and_moved(screens, table, cli):
    for line in ("add Liche --con 14 --npc --relentless", "bestiary save Liche"):
        cli(line)
    gm = screens.open(table.link)
    dialog = open_dialog(gm, "bestiary")
    names = dialog.get_by_role("listitem").get_by_role("heading")
    dialog.get_by_role("searchbox").fill("Araignées")
    expect(names).to_have_text(["Giant spider"])
    dialog.get_by_label("How many: Giant spider").fill("7")
    expect(dialog.locator("lab-badge[creature='Giant spider']")).to_have_attribute("count", "7")
    dialog.get_by_role("searchbox").fill("licorne")
    expect(dialog.get_by_text("No creature matches")).to_be_visible()
    dialog.get_by_text("Export or import").click()
    assert violations(gm) == []
    exported = downloaded(gm, dialog.get_by_role("link", name="Export my sheets"))
    cli("bestiary forget Liche")
    give(dialog, "bestiary.json", exported)
    press(dialog, "Import")
    expect(dialog).to_contain_text("1 sheet added to the bestiary: Liche.")
