"""The lab page. Its figures are held to the command line's, which `tests/lab` holds to the rules."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser.network import Network
from tests.browser.screens import LAPTOP, PHONE, press, reach, violations
from tests.lab.house import MELEE
from tests.table import Served

HOSTILE = "<img src=x>&$a$"
# The first simulation on a machine compiles the kernel.
PATIENT = {"timeout": 120_000}


@pytest.fixture
def cast(cli, table, edition):
    score = "--con 12" if edition == "pools" else "--ste 60"
    cli(f"add Aude {score} --armour mail --shield 10 --skill 65 --damage 2d6+2 --type slashing")
    cli(f"add {score} --skill 50 --damage 1d8 --type piercing", HOSTILE)
    cli(f"add Loup {score} --npc --count 2 --body quadruped --skill 55 --damage 2d6 --type piercing")


def opened(screens, table, ask, *device, **options):
    """The link's cookie is enough, and spares loading the GM's screen."""
    page = screens.open(f"{table.origin}/static/lab/badge.css", *device, **options)
    page.request.get(table.link, max_redirects=0)
    page.goto(f"{table.origin}/lab?ask={ask}&advanced=on&fights=10000&blows=3")
    return answered(page)


def answered(page):
    expect(page.locator("#answer:not([aria-busy]) > .card").first).to_be_visible(**PATIENT)
    return page


def ask_again(page):
    press(page, "Work it out")
    return answered(page)


def seed_of(page):
    return re.search(r"seed (\d+)", page.locator("#answer").inner_text())[1]


def same_tables(page, printed):
    rows = [row.split() for row in page.locator("#answer tr").all_inner_texts()]
    assert len(rows) > 5
    assert [row for row in rows if row not in [line.split() for line in printed.splitlines()]] == []


def test_the_danger_button_answers_for_the_cast_as_it_stands(screens, table, cli, cast):
    cli("hit Aude 9 --type blunt --at head")
    entries, page = table.entries(), screens.open(table.link)
    reach(page.locator("a[data-glance]")).click()
    expect(page.locator("dialog .stakes")).to_be_visible(**PATIENT)
    expect(page.locator("dialog .danger-gauge")).to_have_text(re.compile(r"^\s*\w+ \d+\.\d% ±0\.\d\s*$"))
    page.get_by_role("link", name="All the figures").click()
    printed = cli("simulate --seed", seed_of(answered(page)))
    same_tables(page, printed)
    expect(page.locator(".questions a")).to_have_text(["Danger", "Balance", "Advanced"])
    expect(page.locator("#question summary")).to_have_text(["Tactics"])
    expect(page.locator(".chart").get_by_text(HOSTILE)).to_be_visible()
    expect(page.locator("#said")).to_contain_text("Favourite")
    page.get_by_label("Loup 2").uncheck()
    expect(page.locator("#answer").get_by_role("rowheader", name="Loup")).to_have_text(["Loup 1"])
    page.get_by_role("link", name="Advanced").click()
    expect(page.get_by_label("A scenario file")).to_be_visible()
    expect(page.get_by_label("Loup 2")).not_to_be_checked()
    assert table.entries() == entries


def test_the_answer_is_for_the_form_as_shown_which_a_reload_another_question_and_back_all_keep(
    screens, table, cast
):
    def shows(foes):
        expect(answered(page).locator(".cast")).to_contain_text(
            [f"Aude and {HOSTILE}", foes, "flees once 50%"]
        )
        expect(page.get_by_label("Loup 2")).not_to_be_checked()
        expect(page.get_by_label("The foes flee")).to_have_value("50")

    page = opened(screens, table, "danger")
    page.get_by_label("Loup 2").uncheck()
    page.get_by_text("Tactics").click()
    page.get_by_label("The foes flee").select_option("50")
    shows("NPCs: Loup 1")
    page.reload()
    shows("NPCs: Loup 1")
    page.get_by_role("link", name="Compare").click()
    page.wait_for_url("**ask=compare**")
    shows("NPCs: Loup")
    page.go_back()
    shows("NPCs: Loup 1")


def test_an_encounter_shows_its_danger_follows_the_party_and_is_balanced_in_a_tap(screens, cli):
    cli("new")
    cli("add Garde --count 2 --con 14 --minor --ally --skill 70 --damage 2d6")
    cli("add Rat --count 12 --con 3 --minor --skill 40 --damage 1d6 --encounter Égout")

    def danger():
        """The badge's seed, and its number of fights for fourteen."""
        return round(100 * cli.json("simulate --encounter Égout --seed 1 --fights 35714")["danger"])

    with Served(cli.path, env={"BALAFRE_BACKGROUND": "on"}) as table:
        page = screens.open(table.link)
        badge, fresh = page.locator("lab-badge .danger"), danger()
        expect(badge).to_have_text(re.compile(rf"^\w+ · {fresh}%$"), **PATIENT)
        table.play("hit", targets=["Garde 1"], damage=13)
        hurt = danger()
        assert hurt > fresh
        expect(badge).to_have_text(re.compile(rf"^\w+ · {hurt}%$"))

        page.locator("lab-badge").get_by_role("link", name="Balance").click()
        count = cli.json("balance --encounter Égout --foe Rat --seed", seed_of(answered(page)))["count"]
        expect(page.locator(".headline")).to_contain_text(f"{count} × Rat: ")
        button = page.get_by_role("button", name=f"Put {count} × Rat in “Égout”")
        network, entries = Network(page), len(table.entries())
        assert network.lose_request(lambda: button.press("Enter"))[1].status == 409
        first, again = network.lose_reply(lambda: button.press("Enter"), lambda: len(table.entries()))
        assert (first, first[2]) == (again, entries + 1)
        expect(page.locator(".resizes")).to_contain_text(f"now holds {count} × Rat")
        assert len(cli.json("show")["characters"]) == 2 + count


def test_a_scenario_file_that_is_saved_again_is_read_again(screens, table, cast):
    """No test can drive the system's file picker, so it hands over a file of the browser's own disk."""
    save = """async text => {
      const file = await (await navigator.storage.getDirectory()).getFileHandle("a.toml", { create: true });
      const writer = await file.createWritable();
      await writer.write(text);
      await writer.close();
      window.showOpenFilePicker = async () => [file];
    }"""
    page = opened(screens, table, "danger")
    page.evaluate(save, MELEE.read_text())
    page.get_by_label("A scenario file").check()
    page.get_by_label("Scenario (.toml)").click()
    expect(page.locator("#answer h2").first).to_have_text("Garde against Brigands")
    page.evaluate(save, MELEE.read_text().replace("Garde", "Milice"))
    expect(ask_again(page).locator("#answer h2").first).to_have_text("Milice against Brigands")


def test_what_a_sheet_lacks_is_filled_in_on_the_spot(screens, table, cli):
    cli("add Aude --con 12 --skill 65 --damage 2d6")
    cli("add Loup --con 9 --npc")
    page = opened(screens, table, "danger")
    expect(page.locator(".gaps li p")).to_have_text(["Loup Missing: skill and damage."])
    assert violations(page) == []
    press(page, "Fill in")
    page.locator("dialog [name='weapons.skill']").fill("50")
    page.locator("dialog [name='weapons.damage']").fill("1d6")
    page.keyboard.press("Enter")
    expect(page.locator(".headline")).to_contain_text("Favourite: Players", **PATIENT)


def test_odds_follow_a_sheet_the_house_rules_and_a_trial_setting(screens, table, cli, cast, tmp_path):
    (rules := tmp_path / "mine.toml").write_text('extends = "pools"\narmours.mail.slashing.ca = 4')
    cli("rules --load", rules)
    cli("add Troll --con 9 --npc --helmet plate --bloodless --takes slashing=1/2")
    page = opened(screens, table, "odds")
    page.get_by_role("group", name="The target").get_by_label("Copy from a sheet").select_option("Aude")
    page.get_by_text("Try other settings").click()
    page.locator("[name='set.bleeding']").select_option("eighths")
    page.get_by_label("Skill").fill("70 %")
    line = "odds --con 12 --armour mail --shield 10 --damage 2d6+2 --type slashing --skill 70 --blows 3"
    printed = cli(line, "--rules", rules, "--set", "bleeding=eighths", "--csv", tmp_path / "odds.csv")
    same_tables(ask_again(page), printed)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download as CSV").click()
    assert download.value.path().read_bytes() == (tmp_path / "odds.csv").read_bytes()

    page.get_by_role("group", name="The target").get_by_label("Copy from a sheet").select_option("Troll")
    page.locator("[name=at]").select_option("chest")
    page.get_by_label("An aimed blow").check()
    expect(page.locator("#answer")).to_contain_text("helmet: plate, bloodless, slashing ×½")
    expect(page.locator("#answer")).to_contain_text("aim: chest (−10%)")

    page.get_by_label("Skill").fill("65")
    page.get_by_label("Modifier", exact=True).fill("-10")
    ask_again(page)
    for question in ("Armours", "A blow"):
        with page.expect_navigation():
            page.get_by_role("link", name=question).click()
        expect(answered(page).locator("#answer")).to_contain_text("skill 65% · modifier −10%")

    page.get_by_label("Damage", exact=True).fill("2d")
    page.keyboard.press("Enter")
    expect(page.locator("#fault")).to_contain_text("“2d”")
    expect(page.locator("#answer")).to_be_empty()


def test_a_scenario_file_is_swept_and_compared(screens, table, cli, cast):
    page = opened(screens, table, "compare")
    expect(page.locator("#answer h2").first).to_have_text("Players against NPCs · Loup (count)")
    page.get_by_label("Values").first.fill("2..4")
    page.get_by_label("A scenario file").check()
    bad = MELEE.read_bytes().replace(b"skill = 55", b"skil = 55")
    page.get_by_label("Scenario (.toml)").set_input_files({"name": "a.toml", "mimeType": "", "buffer": bad})
    expect(page.locator("#fault")).to_contain_text("sides[1].fighters[2].skil")
    page.get_by_label("Scenario (.toml)").set_input_files(MELEE)
    same_tables(
        answered(page),
        cli("compare --fights 10000 --vary Brigand.count=2..4", MELEE, "--seed", seed_of(page)),
    )

    page.locator("[name=vary]").select_option("bleeding")
    page.get_by_role("checkbox", name="By zone").uncheck()
    page.get_by_role("checkbox", name="By eighths").uncheck()
    same_tables(
        ask_again(page),
        cli("compare --fights 10000 --vary bleeding=quarters,off", MELEE, "--seed", seed_of(page)),
    )


def test_the_table_plays_on_during_a_long_run_which_can_be_cancelled(screens, table, cast):
    page = opened(screens, table, "danger")
    page.get_by_label("Number of fights").select_option("100000000")
    press(page, "Work it out")
    expect(page.get_by_role("progressbar")).to_have_attribute("value", re.compile(r"0\.\d+"))
    expect(page.locator("#gauge")).to_contain_text("±")
    table.play("hit", targets=["Loup 1"], damage=4, at="chest")
    assert table.character("Loup 1")["hp"] == 35
    assert violations(page) == []
    press(page, "Cancel")
    expect(page.locator("#said")).to_have_text("Cancelled.")
    expect(page.get_by_role("progressbar")).to_be_hidden()
    expect(page.get_by_role("button", name="Work it out")).to_be_focused()


def test_hanging_up_frees_the_lab_and_closing_the_table_ends_a_run(table, cast):
    """Only three questions are worked on at once."""
    endless = f"/lab/run?ask=danger&fights={10**10}"
    for _ in range(4):
        with table.gm.stream("POST", endless) as response:
            assert "status" in json.loads(next(response.iter_lines()))
    with table.gm.stream("POST", endless) as response:
        lines = response.iter_lines()
        next(lines)
        assert table.stop() == ""
        assert all("status" in json.loads(line) for line in lines)


def test_a_bad_question_is_refused_with_its_cause(table, cast):
    wolves = re.findall(r'name="fighting" value="(\d+)"', table.gm.get("/lab").text)[-2:]
    for query, body, said in [
        ("ask=weather", b"", "cannot read this request"),
        ("ask=odds&con=0&damage=2d6", b"", "CON"),
        ("ask=odds&con=9&damage=2d6&blows=lots", b"", "lots"),
        (f"ask=danger&seed={'9' * 19}", b"", "Seed"),
        (f"ask=danger&absent={wolves[0]},{wolves[1]}", b"", "No NPC"),
        ("ask=danger&encounter=Ambush", b"", "encounter"),
        ("ask=balance&foe=Dragon", b"", "Dragon"),
        ("ask=balance&risk=101", b"", "0 to 100"),
        (
            "ask=compare&vary=con&whose=Loup&values=1..20&vary2=key&key2=health.check_die&values2=2..20",
            b"",
            "200",
        ),
        ("ask=danger&source=file", b"", "Choose a scenario"),
        ("ask=danger&source=file", MELEE.read_bytes().replace(b'"pools"', b'"mine.toml"'), "cannot be read"),
        ("ask=compare&vary=rules&values=pools&values=mine.toml", b"", "cannot be read"),
        ("ask=compare&vary=count&whose=Loup&values=2", b"", "from 2 to 50 values"),
    ]:
        response = table.gm.post(f"/lab/run?{query}", content=body)
        assert response.status_code == 422, query
        assert said in response.json()["error"]["message"]


@pytest.mark.parametrize(
    ("device", "locale", "theme", "edition", "questions"),
    [
        (PHONE, "fr-FR", "dark", "pools", ("compare", "balance", "odds")),
        (LAPTOP, "en-GB", "light", "wounds", ("danger", "armours")),
    ],
    ids=["phone", "laptop"],
)
def test_every_question_is_answered_accessibly(screens, table, cast, device, locale, theme, questions):
    page = opened(screens, table, questions[0], device, locale, color_scheme=theme)
    for ask in questions:
        if ask != questions[0]:
            with page.expect_navigation():
                page.locator(f".questions a[href*='ask={ask}']").press("Enter")
        page.locator("#question details").evaluate_all("folds => folds.forEach(fold => fold.open = true)")
        assert answered(page).locator(".chart").count() >= 2
        assert violations(page) == []
    expect(page.locator(".headline")).to_contain_text("À terre" if locale == "fr-FR" else "Best")
