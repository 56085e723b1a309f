import re

import pytest
from playwright.sync_api import expect

from tests.browser.screens import violations

ARMOUR = """
[armours.{0}]
fr = "{0}"
en = "{0}"
slashing = {{ deflection = 10, ca = 1 }}
piercing = {{ deflection = 10, ca = 1 }}
blunt = {{ deflection = 10, ca = 1 }}
spl = -1
pd = 15
"""


def printed(screens, cli, tmp_path, options):
    path = cli.json(f"sheet {options} --force --output", tmp_path / "sheets.html")["file"]
    return screens.open(f"file://{path}")


def page_count(page):
    return len(re.findall(rb"/Type /Page\b", page.pdf(prefer_css_page_size=True)))


def cells(page, location):
    return [
        re.sub(r"\s+", " ", text).strip() for text in row(page, location).locator("td").all_text_contents()
    ]


def row(page, location):
    return page.locator(".locations tr", has=page.get_by_role("rowheader", name=location, exact=True))


@pytest.mark.parametrize("language", ["fr", "en"])
@pytest.mark.parametrize(("edition", "score"), [("pools", "--con 12"), ("wounds", "--ste 60")])
def test_each_sheet_and_the_reference_fill_one_a4_page(screens, cli, tmp_path, edition, score, language):
    armours = "".join(map(ARMOUR.format, ("chitine", "os", "corne", "verre")))
    (house := tmp_path / "house.toml").write_text(f"extends = '{edition}'{armours}")
    cli("new --rules", house)
    cli(f"add Aude {score} --armour mail-gambeson --skill 60 --damage 2d6+2 --type blunt")
    for weapon in ("'épée longue' --hands right", "arc --hands both", "dague"):
        cli(f"weapon Aude {weapon} --skill 55 --damage 1d8+1 --type piercing")
    cli("effect Aude Poison --lose 1d4 --turns 3")
    cli(f"add Griffon {score} --body winged --armour full-plate")
    cli(f"add Brigand {score} --minor --count 4")
    cli("hit Aude 15 --type blunt --at chest")
    assert page_count(printed(screens, cli, tmp_path, f"--lang {language}")) == 2 + 1 + 1


@pytest.mark.parametrize(("edition", "score", "blow"), [("pools", "--con 14", 8), ("wounds", "--ste 70", 30)])
def test_pieces_traits_and_scars_still_fit(screens, cli, tmp_path, edition, score, blow):
    cli("new --rules", edition)
    cli(f"add Aude {score} --armour mail --helmet plate --bracers none --greaves leather --first-aid 45")
    cli("weapon Aude dague --skill 55 --damage 1d4 --type piercing --effect poison")
    cli(f"add Aragne {score} --body spider --npc --bloodless --painless --relentless --takes fire=2")
    cli(f"hit Aude {blow} --type blunt --at left-hand --by Aragne")
    cli("effect Aude --preset infection")
    page = printed(screens, cli, tmp_path, "--lang fr")
    aude, aragne, reference = page.locator("article").all()
    for words in ("Casque de plates, 35/35", "Jour 1, de la main d’Aragne", "7 jours", "+ Poison", "45 %"):
        expect(aude).to_contain_text(words)
    expect(aragne).to_contain_text("exsangue, insensible, implacable, feu ×2")
    expect(aragne).not_to_contain_text(re.compile("Pansée|Saignement|Inconscient"))
    expect(reference).to_contain_text("Implacable")
    expect(reference).not_to_contain_text("Régénération")
    assert page_count(page) == 3


def test_a_pools_sheet_has_that_character_s_thresholds(screens, cli, tmp_path):
    cli("new")
    cli("add Aude --con 12")
    cli("hit Aude 9 --type blunt --at abdomen")
    page = printed(screens, cli, tmp_path, "Aude")
    # The head's pool is 2 × 12; it bleeds a point for each eighth, and each point costs 2.
    assert cells(page, "Head")[:7] == [
        "1–7",
        "× 2",
        "18",
        "12",
        "6",
        "−15% on everything",
        "−1 and −2 per 3 lost",
    ]
    assert cells(page, "Abdomen")[7] == "27 / 36"
    expect(page.locator(".hp")).to_have_text("30 / 39")
    blank = printed(screens, cli, tmp_path, "Aude --blank")
    assert cells(blank, "Abdomen")[7] == "/ 36"
    expect(blank.locator(".hp")).to_have_text("/ 39")


def test_a_wounds_sheet_has_that_character_s_thresholds(screens, cli, tmp_path):
    cli("new --rules wounds")
    cli("add Aude --ste 55")
    page = printed(screens, cli, tmp_path, "Aude")
    # t = 5.5. The head is serious from t, critical from 15 + t; the rest from 15 + t, and above 35 + t.
    assert cells(page, "Head")[1:4] == ["1–5", "6–20", "≥ 21"]
    assert cells(page, "Left hand")[1:4] == ["1–20", "21–40", "≥ 41"]
    expect(page.get_by_role("row", name="Trunk").locator("td")).to_have_text(["0", "1", "1", "2", "4"])


def test_weapons_and_effects_are_printed_and_no_memo_is_on_a_player_s_sheet(screens, cli, tmp_path):
    cli("new")
    cli("add Aude --con 12 --memo 'Est maudite'")
    cli("weapon Aude arc --skill 55 --damage 1d8 --type piercing --hands both")
    cli("effect Aude Fièvre --penalty 10 --turns 3")
    cli("add Orque --con 9 --minor --skill 40 --damage 1d6 --encounter Cave --memo '<b>Fuit</b>'")
    page = printed(screens, cli, tmp_path, "")
    aude, orque, memos, _ = page.locator("article").all()
    expect(aude.locator(".weapons td")).to_have_text(["55%", "1d8 piercing", "both hands", "45%"])
    expect(aude).to_contain_text(re.compile("Fièvre.*turn.3"))
    expect(aude).not_to_contain_text("maudite")
    expect(memos).to_contain_text("Est maudite")
    expect(orque).to_contain_text("<b>Fuit</b>")
    expect(orque).to_contain_text("Cave")
    expect(orque.locator(".weapons td").last).to_have_text("40%")
    cli("sheet Aude --output", tmp_path / "aude.html")
    assert "maudite" not in (tmp_path / "aude.html").read_text("utf-8")


def test_the_reference_follows_the_rules_in_force(screens, cli, tmp_path):
    (house := tmp_path / "house.toml").write_text('extends = "pools"\n[armours.plate]\npd = 77\n')
    cli("new --set bleeding=off --rules", house)
    page = printed(screens, cli, tmp_path, "--reference")
    expect(page.locator("main")).to_contain_text("Nobody bleeds")
    expect(page.get_by_role("cell", name="77", exact=True)).to_have_count(1)


def test_the_table_serves_the_same_pages(screens, table, cli):
    cli("add '<i>Aude</i>' --con 12")
    gm = screens.open(table.link, {"viewport": {"width": 1000, "height": 900}})
    gm.goto(f"{table.origin}/print?reference=1&who={gm.locator('.member').get_attribute('data-who')}")
    expect(gm.locator("h1")).to_have_text(["<i>Aude</i>", "GM’s reference"])
    assert (violations(gm), page_count(gm)) == ([], 2)


def test_sheet_overwrites_nothing_unasked(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cli("new")
    assert [cli.json("sheet")["file"] for _ in range(2)] == ["sheets.html", "sheets-2.html"]
    assert "--force" in cli.refused("sheet --output sheets.html")
    assert ".html" in cli.refused("sheet --output sheets.pdf")
