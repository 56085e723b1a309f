"""The lab page. Its figures are held to the command line's, which `tests/lab` holds to the rules."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser.screens import LAPTOP, PHONE, press, violations
from tests.lab.house import MELEE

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
    page = screens.open(table.link, *device, **options)
    page.goto(f"{table.origin}/lab?ask={ask}")
    return answered(page)


def answered(page):
    expect(page.locator("#answer:not([aria-busy]) > .card").first).to_be_visible(**PATIENT)
    return page


def ask_again(page):
    page.locator("#answer").evaluate("answer => answer.replaceChildren()")
    press(page, "Work it out")
    return answered(page)


def seed_of(page):
    return re.search(r"seed (\d+)", page.locator("#answer").inner_text())[1]


def same_tables(page, printed):
    rows = [row.split() for row in page.locator("#answer tr").all_inner_texts()]
    assert len(rows) > 5
    assert [row for row in rows if row not in [line.split() for line in printed.splitlines()]] == []


@pytest.mark.parametrize("edition", ["pools", "wounds"])
def test_the_danger_button_answers_for_the_cast_as_it_stands(screens, table, cli, cast):
    cli("hit Aude 9 --type blunt --at head")
    entries, page = table.entries(), screens.open(table.link)
    page.get_by_role("link", name="How dangerous is this fight?").first.click()
    same_tables(answered(page), cli("simulate --seed", seed_of(page)))
    expect(page.locator(".bars").get_by_text(HOSTILE)).to_be_visible()
    expect(page.locator("#said")).to_contain_text("Favourite")
    page.get_by_label("Loup 2").uncheck()
    expect(page.locator("#answer").get_by_role("rowheader", name="Loup")).to_have_text(["Loup 1"])
    assert table.entries() == entries


def test_what_a_sheet_lacks_is_filled_in_on_the_spot(screens, table, cli):
    cli("add Aude --con 12 --skill 65 --damage 2d6")
    cli("add Loup --con 9 --npc")
    page = opened(screens, table, "danger")
    expect(page.locator(".gaps li p")).to_have_text(["Loup Missing: skill and damage."])
    assert violations(page) == []
    press(page, "Fill in")
    page.locator("dialog [name=skill]").fill("50")
    page.locator("dialog [name=damage]").fill("1d6")
    page.keyboard.press("Enter")
    expect(page.locator(".headline")).to_contain_text("Favourite: Players", **PATIENT)


def test_odds_follow_a_sheet_the_house_rules_and_a_trial_setting(screens, table, cli, cast, tmp_path):
    (rules := tmp_path / "mine.toml").write_text('extends = "pools"\narmours.mail.slashing.ca = 4')
    assert table.gm.post("/rules/load", content=rules.read_bytes()).status_code == 200
    page = opened(screens, table, "odds")
    page.get_by_role("group", name="The target").get_by_label("Copy from a sheet").select_option("Aude")
    page.get_by_text("Try other settings").click()
    page.locator("[name='set.bleeding']").select_option("eighths")
    page.get_by_label("Skill").fill("70 %")
    line = "odds --con 12 --armour mail --shield 10 --damage 2d6+2 --type slashing --skill 70"
    printed = cli(line, "--rules", rules, "--set", "bleeding=eighths", "--csv", tmp_path / "odds.csv")
    same_tables(ask_again(page), printed)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download as CSV").click()
    assert download.value.path().read_bytes() == (tmp_path / "odds.csv").read_bytes()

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
    page.get_by_label("By zone", exact=True).uncheck()
    page.get_by_label("By eighths", exact=True).uncheck()
    same_tables(
        ask_again(page),
        cli("compare --fights 10000 --vary bleeding=quarters,off", MELEE, "--seed", seed_of(page)),
    )


def test_the_table_plays_on_during_a_long_run_which_can_be_cancelled(screens, table, cast):
    page = opened(screens, table, "danger")
    page.get_by_text("Precision").click()
    page.get_by_label("Number of fights").select_option("100000000")
    press(page, "Work it out")
    expect(page.get_by_role("progressbar")).to_have_attribute("value", re.compile(r"0\.\d+"))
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
    wolves = re.findall(r'name="listed" value="(\d+)"', table.gm.get("/lab").text)[-2:]
    for query, body, said in [
        ("ask=weather", b"", "cannot read this request"),
        ("ask=odds&con=0&damage=2d6", b"", "CON"),
        ("ask=odds&con=9&damage=2d6&blows=lots", b"", "lots"),
        (f"ask=danger&seed={'9' * 19}", b"", "Seed"),
        (f"ask=danger&listed={wolves[0]}&listed={wolves[1]}", b"", "No NPC"),
        ("ask=danger&source=file", b"", "Choose a scenario"),
        ("ask=danger&source=file", MELEE.read_bytes().replace(b'"pools"', b'"mine.toml"'), "cannot be read"),
        ("ask=compare&vary=rules&values=pools&values=mine.toml", b"", "cannot be read"),
        ("ask=compare&vary=count&whose=Loup&values=2", b"", "from 2 to 50 values"),
    ]:
        response = table.gm.post(f"/lab/run?{query}", content=body)
        assert response.status_code == 422, query
        assert said in response.json()["error"]["message"]


@pytest.mark.parametrize(
    ("device", "locale", "theme"), [(PHONE, "fr-FR", "dark"), (LAPTOP, "en-GB", "light")]
)
def test_every_question_is_answered_accessibly(screens, table, cast, device, locale, theme):
    page = opened(screens, table, "odds", device, locale, color_scheme=theme)
    for link in page.locator(".questions a").all():
        with page.expect_navigation():
            link.press("Enter")
        for fold in page.locator("summary").all():
            fold.press("Enter")
        assert answered(page).locator(".chart").count() >= 2
        assert violations(page) == []
    expect(page.locator(".headline")).to_contain_text("Meilleure" if locale == "fr-FR" else "Best")
