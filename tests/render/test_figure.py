"""What the figure draws, and what a player's own sheet leaves out."""

import re
from fractions import Fraction
from xml.etree.ElementTree import fromstring

import pytest
from msgspec.structs import replace

from balafre.render.figure import figure, legend
from balafre.render.paper import own_sheet
from balafre.rules.character import Character, Injury, Sheet
from balafre.rules.ruleset.loading import preset
from balafre.text.language import Language
from balafre.views.scars import Scar
from balafre.views.status import status_of

RULES, EN = preset("pools"), Language("en")
KNIGHT = Sheet("Aude", 12, "mail", helmet="plate", bracers="none")


def parts(character, audience="gm", scars=()):
    drawn = fromstring(figure(EN, status_of(RULES, character, audience), scars=scars))
    return {group.get("data-at"): group for group in drawn.findall("g")}


def covers(character, audience="gm"):
    drawn = parts(character, audience)
    return [
        drawn[at].get("class").partition(" in-")[2] for at in ("throat", "chest", "left-hand", "left-foot")
    ]


def test_each_part_shows_its_piece_the_suit_or_nothing():
    assert covers(Character(KNIGHT)) == ["piece", "suit", "", "suit"]
    assert covers(Character(KNIGHT, wear={"helmet:plate": 35})) == ["", "suit", "", "suit"]
    keyed = fromstring(f"<p>{legend(EN, status_of(RULES, Character(KNIGHT)))}</p>").find("ul")
    assert list(keyed.itertext()) == ["plate helmet", "mail", "bare"]


def test_the_legend_has_only_what_the_figure_shows():
    hurt = Character(Sheet("Aude", 12), injuries={"chest": Injury(Fraction(20))})
    assert legend(EN, status_of(RULES, hurt), ["head"]).striptags() == "bleedingscar"
    assert legend(EN, status_of(RULES, Character(hurt.sheet))) == ""


def test_a_suit_alone_covers_every_part():
    assert covers(Character(Sheet("Aude", 12, "plate"))) == ["suit"] * 4


def test_armour_is_not_for_the_table():
    bare, knight = (
        status_of(RULES, Character(Sheet("Aude", 12))),
        status_of(RULES, Character(KNIGHT), "table"),
    )
    assert (figure(EN, knight), legend(EN, knight)) == (figure(EN, bare), legend(EN, bare))


@pytest.mark.parametrize("body", RULES.bodies)
def test_every_location_is_drawn_and_a_scar_is_no_wound(body):
    drawn = parts(Character(Sheet("Bête", 12, body=body)), scars=["chest", "chest", "lost-wing"])
    assert drawn.keys() == RULES.bodies[body].locations.keys()
    marks = {at: [use.get("href") for use in group.findall("use")] for at, group in drawn.items()}
    assert {at: each for at, each in marks.items() if each} == {"chest": ["#mark-scar"] * 2}
    assert drawn["chest"].get("class") == "part tier-0"
    assert 'class="bone"' not in figure(EN, status_of(RULES, Character(Sheet("Bête", 12, body=body))))


def test_paper_gives_what_a_blow_meets_on_each_cover_and_on_bare_skin():
    sheet = replace(KNIGHT, ced_bonus=10, ca_bonus=1)
    table = (
        own_sheet(EN, RULES, Character(sheet)).partition('class="grid defence"')[2].partition("</table>")[0]
    )
    rows = dict(re.findall(r'"row">(\w+)</th><td>(.*?)</td>', table))
    mail, plate = RULES.armours["mail"], RULES.armours["plate"]
    assert rows == {
        name: f"{10 + mail.spl + deflection}% · {1 + ca}"
        for name, deflection, ca in (
            ("Armour", mail.slashing.deflection, mail.slashing.ca),
            ("Helmet", plate.slashing.deflection, plate.slashing.ca),
            ("Bare", 0, 0),
        )
    }


def test_a_player_s_sheet_changes_with_no_secret():
    seen = Scar("head", RULES.bodies["human"].locations["head"], 3, 7, "Mordrec", witnessed=True)
    unseen = seen._replace(witnessed=False)
    page = own_sheet(EN, RULES, Character(KNIGHT), [seen, unseen])
    secretive = Character(replace(KNIGHT, memo="Cursed", hidden=True, encounter="Cave"), off_stage=True)
    assert own_sheet(EN, RULES, secretive, [seen, unseen._replace(by="Archer", entry=9)]) == page
    assert page.count("Mordrec") == 1
    assert "<script" not in page


def test_the_gm_prints_no_hidden_attacker_on_a_sheet_for_a_player(cli, tmp_path):
    for line in ("new", "add Aude --con 12", "add Archer --con 9 --npc --hidden"):
        cli(line)
    cli("hit Aude 7 --at left-hand --by Archer")
    cli("sheet Aude --output", path := tmp_path / "aude.html")
    assert "Left hand (Day 1)" in path.read_text("utf-8")
