"""Running a fight from the GM's screen: how many taps it takes, whether it fits, and the order of play."""

from playwright.sync_api import expect

from tests.browser.screens import PHONE_390, choose, expect_order, field, from_menu, member, press, violations

PARTY = """
add Aude --con 12 --armour mail-gambeson --skill 65 --damage 2d6+2 --type slashing
add Bastien --con 10 --armour leather
add Céleste --con 11
add Garde --con 200 --ally
"""
AMBUSH = """
add Mordrec --con 14 --armour plate --encounter Ford
add Brigand --con 8 --count 8 --minor --skill 50 --damage 1d4 --type blunt --encounter Ford
"""
BRIGANDS = [f"Brigand {number}" for number in range(1, 9)]
# Whether a finger could reach the whole element now, with no scrolling and nothing over it.
IN_REACH = """element => {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    const at = (y) => document.elementFromPoint((left + right) / 2, y);
    return element.contains(at(top + 2)) && element.contains(at(bottom - 2));
}"""


def taps(page, *controls):
    """Each control must be in reach when its turn comes, so that no scrolling or unfolding goes uncounted."""
    for control in controls:
        page.wait_for_function(IN_REACH, arg=control.element_handle())
        control.click()
    return len(controls)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def test_the_taps_of_each_job(screens, table, script):
    script(PARTY + AMBUSH)
    gm = screens.open(table.link)

    assert taps(gm, button(gm, "Start: Ford")) <= 2
    expect_order(gm, "Aude", "Bastien", "Céleste", "Garde", "Mordrec", *BRIGANDS)
    expect(gm.locator("#order .pack.foes .member")).to_have_count(9)

    button(gm, "Next").click()
    expect(member(gm, "Aude")).to_have_attribute("aria-current", "step")
    assert taps(gm, member(gm, "Mordrec"), button(gm, "Attack Mordrec")) <= 2
    expect(gm.locator(".entry").first).to_contain_text("Aude attacks Mordrec")

    pack, attack = gm.locator("button.tab"), button(gm, "Have them attack")
    assert taps(gm, pack, attack, member(gm, "Garde"), button(gm, "Attack Garde")) <= 8
    expect(gm.locator(".entry").first).to_contain_text("Brigand 8 attacks Garde")
    attacks = table.entries()[-1]["command"]["attacks"]
    assert [(each["attacker"], each["target"]) for each in attacks] == [(name, "Garde") for name in BRIGANDS]

    # A loss of their CON calls for a Resistance check.
    table.play("edit", name="Mordrec", drop_checks=True, hp=45, state="conscious")
    table.play("hit", targets=BRIGANDS[:5], damage=8, type="fire")
    assert taps(gm, button(gm, "Roll the 5 NPC checks")) == 1
    expect(gm.locator("#waiting .check")).to_have_count(0)
    assert [table.character(name)["checks"] for name in BRIGANDS] == [[]] * 8

    assert taps(gm, button(gm, "End the fight")) <= 2
    expect_order(gm, "Aude", "Bastien", "Céleste", "Garde")
    expect(gm.locator("#subject h2")).to_have_text("Aude")


def test_four_against_nine_fit_a_laptop_however_hurt(screens, table, script):
    foes = "add Brigand --con 8 --count 9 --npc --armour gambeson\n"
    script(PARTY + foes + "weapon Aude bow --skill 70 --damage 1d8 --type piercing --hands both\nnext")
    everyone = ["Aude", "Bastien", "Céleste", "Garde", *BRIGANDS, "Brigand 9"]
    table.play("hit", targets=everyone, damage=9, type="piercing", at="right-thigh")
    table.play("effect", names=everyone, label="Poison", turns=3, lose=1)
    gm = screens.open(table.link, locale="fr-FR")
    choose(gm, "Brigand 9")
    expect(gm.locator("#blow .chip")).to_have_count(2)
    for each in gm.locator(".member, #next, #doer, #strike, #blow .headline").all():
        assert each.evaluate(IN_REACH), each.text_content()
    assert (
        gm.evaluate("[scrollY, ...[...document.querySelectorAll('#cast, .stage')].map(e => e.scrollTop)]")
        == [0] * 3
    )
    assert violations(gm) == []


def test_a_gm_who_only_deals_blows_has_no_more_controls_than_before(screens, table, script):
    script("add Aude --con 12\nadd Brigand --con 8 --npc")
    gm = screens.open(table.link)
    controls = gm.locator("main :is(button, a, summary, input, select):not(.entry *, .member):visible")
    # Those of release 0.1.0: 7 in the toolbar, 2 over the cast, 4 on the sheet and 8 in the blow form.
    assert controls.count() <= 21
    assert gm.locator(".folds summary, .chip, .effects, #end-fight:visible").count() == 0


def test_one_handed_among_forty_minors(screens, table, script):
    script(PARTY + "add Gobelin --con 6 --count 40 --minor --resistance 1\nnext")
    gm = screens.open(table.link, PHONE_390, "fr-FR")
    member(gm, "Gobelin 40").tap()
    assert taps(gm, button(gm, "Attaquer Gobelin 40")) == 1
    expect(gm.locator("#toast")).to_contain_text("Aude attaque Gobelin 40")
    for control in ("#next", "#undo"):
        box = gm.locator(control).bounding_box()
        assert box["y"] > 844 * 0.85
        assert min(box["width"], box["height"]) >= 44

    # A fireball on ten: their checks fold, and its message hides no control and presses none.
    button(gm, "Plusieurs").tap()
    for number in range(1, 11):
        member(gm, f"Gobelin {number}").tap()
    field(gm, "type").select_option("fire")
    gm.locator(".keypad").get_by_text("8").tap()
    button(gm, "Frapper 10 cibles").tap()
    expect(gm.locator("#toast")).to_contain_text("Gobelin 10 encaisse 8 dégâts")
    expect(gm.locator("#pile summary")).to_contain_text("tests en attente")
    assert gm.evaluate("document.getElementById('cast').getBoundingClientRect().top + scrollY") < 844 / 2
    assert all(each.evaluate(IN_REACH) for each in gm.locator("#clock button:enabled").all())
    played = len(table.entries())
    gm.locator("#toast").tap()
    expect(gm.locator("#toast")).to_be_empty()
    assert violations(gm) == []
    assert len(table.entries()) == played

    # With a Resistance of 1 at −2, all ten faint, and fold away.
    gm.locator("#roll-all").tap()
    expect(member(gm, "Gobelin 10")).to_be_hidden()
    expect(gm.locator("#fallen")).to_contain_text("Gobelin 10")


def centre(element, down=0.5):
    box = element.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + min(box["height"], 44) * down


def test_ordering_by_mouse_key_and_finger(screens, table, script):
    script("add Aude --con 12\nadd Bastien --con 10\nadd Loup --con 8 --count 2 --minor")
    gm = screens.open(table.link)

    def drag(held, x, y):
        gm.mouse.move(*centre(held))
        gm.mouse.down()
        gm.mouse.move(x, y, steps=3)
        gm.mouse.up()

    drag(gm.locator("button.tab"), *centre(member(gm, "Aude"), 0.2))
    expect_order(gm, "Loup 1", "Loup 2", "Aude", "Bastien")
    drag(member(gm, "Bastien"), 900, 160)
    drag(member(gm, "Loup 2"), *centre(member(gm, "Bastien"), 0.2))
    expect_order(gm, "Loup 1", "Aude", "Loup 2", "Bastien")

    choose(gm, "Bastien")
    gm.keyboard.press("Shift+K")
    expect_order(gm, "Loup 1", "Aude", "Bastien", "Loup 2")

    phone = screens.open(table.link, PHONE_390)
    finger = phone.context.new_cdp_session(phone)
    start, end = centre(phone.locator(".tab").first), centre(member(phone, "Loup 2"), 0.2)
    for kind, points in (("touchStart", [start]), ("touchMove", [(start[0], end[1])]), ("touchEnd", [])):
        touches = [{"x": x, "y": y} for x, y in points]
        finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches})
    expect_order(gm, "Aude", "Bastien", "Loup 1", "Loup 2")
    assert [entry["kind"] for entry in table.entries()].count("order") == 4


def test_a_selection_is_revealed_bandaged_benched_and_removed_at_once(screens, table, script):
    script(
        "add Aude --con 12\nadd Ombre --con 10 --count 2 --npc --hidden\n"
        'hit "Ombre 1" "Ombre 2" 8 --at abdomen\nnext'
    )
    gm = screens.open(table.link)

    def shadows(key):
        return [table.character(name)[key] for name in ("Ombre 1", "Ombre 2")]

    gm.locator("button.tab").click()
    expect(gm.locator("#subject h2")).to_have_text("2 characters")
    assert shadows("bleeding") == [1, 1]
    for label in ("Reveal", "Bandage"):
        press(gm.locator("#subject"), label)
        expect(button(gm.locator("#subject"), label)).to_have_count(0)
    assert shadows("bleeding") == [0, 0]
    assert not any(sheet.get("hidden") for sheet in shadows("sheet"))

    from_menu(gm, "#subject", "Send off stage")
    expect_order(gm, "Aude")
    expect(gm.locator("#strike")).to_be_disabled()
    button(gm, "Bring on stage").click()
    expect_order(gm, "Aude", "Ombre 1", "Ombre 2")
    from_menu(gm, "#subject", "Remove from play")
    expect(gm.locator(".member")).to_have_count(1)
    kinds = [entry["kind"] for entry in table.entries()]
    assert kinds[-5:] == ["reveal", "staunch", "bench", "enter", "remove"]
