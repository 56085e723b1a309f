"""Helmets, bracers and greaves, and aiming. `test_oracle` mixes them at random."""

import pytest

from balafre.rules import attack
from balafre.rules.blow import Blow
from balafre.rules.character import Character, Sheet, Weapon
from balafre.rules.dice import SeededRoller, parse_dice
from balafre.rules.ruleset.loading import preset
from tests.rules.hero import Hero, refusal

RULES = preset("pools")
SWORD = Weapon("", 65, "4", "slashing")
SWORDSMAN = Character(Sheet("B", 12, weapons=(SWORD,)))


def test_a_chance_is_the_mean_over_the_d100_or_that_of_the_location():
    knight = Character(Sheet("A", 12, "plate", helmet="none", greaves="leather"))

    def chance(**where):
        return attack.options(RULES, SWORDSMAN, knight, **where)[0].chance

    assert [chance(at=at) for at in ("head", "chest", 99)] == [68, 36, 58]
    assert chance() == round((10 * 68 + 60 * 36 + 30 * 58) / 100)
    aimed = attack.aimed_chances(RULES, SWORDSMAN, knight, SWORD)
    assert [aimed[at] for at in ("throat", "abdomen", "left-hand", "left-foot")] == [28, 26, 16, 38]
    assert chance(aim="throat") == 28


def test_pieces_change_no_die():
    def rolls(**pieces):
        target, roller = Character(Sheet("A", 12, "leather", **pieces)), SeededRoller(7)
        attack.attack(RULES, SWORDSMAN, target, 200, Blow(parse_dice("2d6"), "slashing"), roller)
        return roller.rolls

    assert rolls() == rolls(helmet="plate", bracers="none")


def test_a_minor_meets_the_suit_and_aiming_at_one_is_free():
    minor = Hero(con=12, minor=True, armour="plate", helmet="none")
    minor.campaign.add("B", con=12, skill=65, damage="4", type="slashing")
    minor.play("attack", attacker="B", target="A", aim="head", roll=36)
    assert (minor["hp"], "aim.cost.ignored" in minor.steps) == (38, True)


def test_a_broken_piece_leaves_its_part_bare_and_keeps_its_key():
    hero = Hero(con=12, armour="plate", bracers="plate").do("edit", pd={"bracers": 2})
    hero.hit(4, "left-hand", "slashing").hit(4, "right-hand", "slashing")
    assert (hero.pool("left-hand"), hero.pool("right-hand")) == (10, 8)
    assert (hero["pieces"], hero["armour_pd"]) == ({"bracers": {"armour": "plate", "pd": 0}}, {"plate": 35})


def test_wear_is_kept_by_part_and_row_and_repaired_in_order():
    hero = Hero(con=12, armour="plate", helmet="plate", greaves="mail")
    hero.do("edit", pd={"": 34, "casque": 33, "greaves": 17})
    assert hero.do("edit", helmet="mail")["pieces"]["helmet"]["pd"] == 20
    assert hero.do("edit", helmet="plate")["pieces"]["helmet"]["pd"] == 33
    hero.do("repair", pd=4)
    assert [hero["armour_pd"]["plate"], *(each["pd"] for each in hero["pieces"].values())] == [35, 35, 18]
    assert list(hero.do("edit", clear=["helmet"])["pieces"]) == ["greaves"]


def test_a_type_is_needed_only_where_the_blow_may_meet_armour():
    hero = Hero(con=12, helmet="plate")
    assert hero.hit(4, "chest")["hp"] == 35
    assert refusal(hero.hit, 4, "head") == refusal(hero.hit, 4, None) == "type-needed"


@pytest.mark.parametrize(("sheet", "penalty"), [({"con": 12, "spl": 12}, 3), ({"ste": 60, "spl": 60}, 15)])
def test_only_the_suit_hampers_an_spl_check(sheet, penalty):
    hero = Hero(**sheet, armour="plate", helmet="full-plate").ask("SPL")
    assert hero.checks == [("asked", penalty)]


def test_an_edit_says_which_piece_it_is_about():
    hero = Hero(con=12, armour="leather", helmet="plate", greaves="none")
    assert hero.do("edit", pd={"helmet": 3}).report.summary == "The GM edits A: PD (helmet) 35 → 3."
    assert "Helmet: plate → mail." in hero.do("edit", helmet="mail").report.summary
    assert {refusal(hero.do, "edit", pd={piece: 3}) for piece in ("greaves", "brassards")} == {"no-piece"}
