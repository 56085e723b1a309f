"""The blow form and the selection, used in a hurry. Nobody dodges here unless they wear armour."""

from playwright.sync_api import expect

from tests.browser.screens import choose, field, member, reach, strike


def settled(gm):
    return gm.locator("#blow .preview:not([aria-busy])")


def confirm(gm, table):
    """The command that the form plays."""
    number = len(table.entries()) + 1
    gm.keyboard.press("Escape")
    gm.evaluate("document.activeElement.blur()")
    gm.keyboard.press("Enter")
    expect(gm.locator(f"#entry-{number}")).to_be_visible()
    return table.entries()[-1]["command"]


def test_what_is_typed_is_what_is_played(screens, table, script):
    script(
        "add Aude --con 12 --skill 60 --damage 1d8 --type piercing\nadd Bastien --con 10\n"
        "add Brigand --con 50 --count 8 --minor"
    )
    gm = screens.open(table.link)
    attacker = field(gm, "attacker")

    # Damage replaces the sheet's, whichever is given first.
    choose(gm, "Brigand 1")
    attacker.select_option(label="Aude")
    expect(field(gm, "damage")).to_have_attribute("placeholder", "1d8")
    field(gm, "damage").press("5")
    assert confirm(gm, table)["damage"] == "5"
    gm.keyboard.type("5")
    attacker.select_option(label="Aude")
    assert confirm(gm, table).items() >= {"kind": "attack", "damage": "5"}.items()

    # A second target keeps the attacker and the miss.
    attacker.select_option(label="Aude")
    field(gm, "roll").fill("61")
    member(gm, "Brigand 2").click(modifiers=["Shift"])
    expect(settled(gm).locator(".outcomes li")).to_contain_text(["A miss (61, needed 60)"] * 2)
    assert [each["roll"] for each in confirm(gm, table)["attacks"]] == [61, 61]

    # Whoever was on show is not burnt, and fire does not stick.
    choose(gm, "Aude")
    gm.get_by_role("button", name="Several").click()
    for number in range(1, 9):
        member(gm, f"Brigand {number}").click()
    field(gm, "type").select_option("fire")
    field(gm, "damage").fill("3")
    assert confirm(gm, table)["targets"] == [f"Brigand {number}" for number in range(1, 9)]
    expect(field(gm, "type")).to_have_value("slashing")

    attacker.select_option(label="Bastien")
    expect(settled(gm)).to_contain_text("Bastien’s sheet has no skill: type it above")

    # Several attackers take the targets in turn, unless told otherwise.
    gm.locator("button.tab").click()
    gm.keyboard.press("x")
    choose(gm, "Aude")
    member(gm, "Bastien").click(modifiers=["Shift"])
    field(gm, "skill").fill("1")
    field(gm, "damage").fill("1")
    gm.get_by_text("Who attacks whom").click()
    gm.locator("#pairs select").first.select_option(label="Bastien")
    expect(settled(gm)).to_contain_text("Brigand 1 attacks Bastien")
    targets = [each["target"] for each in confirm(gm, table)["attacks"]]
    assert targets == ["Bastien", "Bastien", *["Aude", "Bastien"] * 3]


def test_weapons_show_their_chance_and_the_last_comes_back(screens, table, script):
    script(
        """add Aude --con 12
        weapon Aude bow --skill 70 --damage 1d1 --type piercing --hands both
        weapon Aude dagger --skill 50 --damage 2d1 --type slashing
        add Ogre --con 100 --minor --ced-bonus 15
        next"""
    )
    gm = screens.open(table.link)
    chances, chosen = gm.locator(".chip b"), gm.locator(".chip:has(:checked) > span")
    choose(gm, "Ogre")
    expect(chances).to_have_text(["55%", "35%"])
    expect(chosen).to_have_text("Bow")
    reach(gm.locator("[data-modifier='20']")).click()
    expect(chances).to_have_text(["75%", "55%"])
    field(gm, "modifier").fill("-5")
    field(gm, "why").fill("dusk")
    expect(chances).to_have_text(["50%", "30%"])
    gm.locator(".chip", has_text="Dagger").click()
    assert confirm(gm, table).items() >= {"weapon": "dagger", "modifier": -5, "why": "dusk"}.items()

    gm.reload()
    expect(chosen).to_have_text("Dagger")
    expect(chances).to_have_text(["55%", "35%"])

    # With a marker, a bare blow is still the target, the damage and Enter.
    gm.keyboard.type("4")
    assert (
        confirm(gm, table).items() >= {"kind": "hit", "damage": "4", "by": "Aude", "weapon": "dagger"}.items()
    )

    table.play("attack", attacker="Aude", target="Ogre", weapon="bow")
    expect(gm.locator(".entry").first).to_contain_text("(bow)")
    member(gm, "Ogre").click()
    expect(chosen).to_have_text("Bow")
    table.play("edit", name="Aude", disable=["left-hand"])
    expect(member(gm, "Aude")).to_contain_text("left hand disabled")
    expect(gm.locator(".chip:has(:disabled)")).to_contain_text("left hand disabled")
    expect(chosen).to_have_text("Dagger")
    expect(settled(gm)).to_contain_text("Aude attacks Ogre (dagger)")


def test_keys_and_search_mean_who_was_chosen(screens, table, script):
    script(
        "add Annabelle --con 12\nadd Anna --con 12\nadd Bastien --con 12\nhit Annabelle Anna 9 --at abdomen"
    )
    gm = screens.open(table.link)
    chosen = gm.locator(".member[aria-pressed=true] .name")

    network = gm.context.new_cdp_session(gm)
    network.send("Network.enable")
    slow = {"offline": False, "latency": 150, "downloadThroughput": -1, "uploadThroughput": -1}
    network.send("Network.emulateNetworkConditions", slow)
    gm.keyboard.type("jb")
    expect(gm.locator(".entry").first).to_contain_text("bandage")
    assert [table.character(name)["bleeding"] for name in ("Annabelle", "Anna")] == [1, 0]

    def find(name):
        gm.keyboard.press("/")
        gm.keyboard.type(name)
        gm.keyboard.press("Enter")

    choose(gm, "Bastien")
    find("Anna")
    expect(chosen).to_have_text(["Anna"])
    gm.keyboard.press("m")
    gm.keyboard.press("j")
    expect(chosen).to_have_text(["Anna", "Bastien"])
    find("annab")
    expect(chosen).to_have_text(["Annabelle", "Anna", "Bastien"])
    gm.keyboard.press("m")
    strike(gm, "Bastien", "left-foot", "12")
    expect(gm.locator("#body .part.disabled")).to_have_attribute("data-at", "left-foot")
