import pytest

from tests.rules.hero import Hero, refusal
from tests.rules.tables import ARMOURS, TYPES


@pytest.mark.parametrize("score", [{"con": 20}, {"ste": 65}], ids=["pools", "wounds"])
@pytest.mark.parametrize("kind", TYPES)
@pytest.mark.parametrize("armour", ARMOURS)
def test_each_armour_against_each_type(armour, kind, score):
    *cells, spl, pd = ARMOURS[armour]
    deflection, ca = cells[TYPES.index(kind)]
    hero = Hero(armour=armour, **score)
    assert hero["ced"][kind] == deflection + spl
    hero.hit(10, "chest", kind)
    assert (hero["hp"], sum(hero["armour_pd"].values())) == (55 + ca, pd - ca)


def test_a_blow_that_armour_stops_ends_there():
    hero = Hero(con=12, armour="plate").hit(2, None, "slashing")
    assert (hero["hp"], hero["armour_pd"], hero.report.entry["dice"]) == (39, {"plate": 33}, {})


def test_worn_armour_stops_no_more_than_its_remaining_pd():
    hero = Hero(con=12, armour="plate").do("edit", pd={"plate": 1}).hit(6, "chest", "slashing")
    assert (hero["hp"], hero["armour_pd"]) == (34, {"plate": 0})


def test_broken_armour_neither_deflects_nor_absorbs_but_still_hampers():
    hero = Hero(con=12, armour="plate").do("edit", pd={"plate": 1})
    assert hero["ced"]["slashing"] == 29
    hero.hit(1, "chest", "blunt").hit(6, "chest")
    assert (hero["hp"], hero["ced"]) == (33, dict.fromkeys(TYPES, -3))


@pytest.mark.parametrize(
    ("mail", "gambeson", "kind", "after"),
    [
        (20, 5, "slashing", (19, 4)),
        (20, 5, "piercing", (19, 5)),
        (20, 5, "blunt", (20, 3)),
        (20, 1, "blunt", (20, 0)),
        (1, 5, "slashing", (0, 4)),
        (0, 5, "slashing", (0, 5)),
        (0, 5, "blunt", (0, 3)),
        (20, 0, "slashing", (19, 0)),
        (20, 0, "blunt", (20, 0)),
    ],
)
def test_mail_absorbs_first_and_the_gambeson_the_rest(mail, gambeson, kind, after):
    hero = Hero(con=12, armour="mail-gambeson").do("edit", pd={"mail": mail, "gambeson": gambeson})
    assert tuple(hero.hit(9, "chest", kind)["armour_pd"].values()) == after
    assert hero["hp"] == 30 + mail + gambeson - sum(after)


@pytest.mark.parametrize(("broken", "ced"), [("mail", -2), ("gambeson", 20)])
def test_once_a_layer_breaks_the_others_row_applies_with_the_pairs_spl(broken, ced):
    assert Hero(con=12, armour="mail-gambeson").do("edit", pd={broken: 0})["ced"]["slashing"] == ced


@pytest.mark.parametrize("kind", ["fire", "fall", "poison", "spell", "slashing"])
def test_the_ca_bonus_absorbs_even_when_armour_does_not(kind):
    hero = Hero(con=12, armour="plate", ca_bonus=2).hit(9, type=kind, ignore_armour=kind == "slashing")
    assert (hero["hp"], hero["armour_pd"]) == (32, {"plate": 35})


def test_the_ca_bonus_absorbs_after_the_armour():
    hero = Hero(con=12, armour="plate", ca_bonus=2).hit(4, "chest", "slashing")
    assert (hero["hp"], hero["armour_pd"]) == (39, {"plate": 32})


def test_spl_percent_weighs_the_modifier_and_the_armour_alike():
    hero = Hero({"spl_percent": 5}, con=12, armour="plate", spl_modifier=1, shield=10, ced_bonus=-4)
    assert hero["ced"] == {"slashing": 28, "piercing": 26, "blunt": 18}


def test_the_type_is_needed_only_where_it_matters():
    assert refusal(Hero(con=12, armour="plate").hit, 2) == "type-needed"
    assert Hero(con=12, armour="plate").hit(1)["armour_pd"] == {"plate": 34}
    assert Hero(con=12, armour="plate").hit(5, ignore_armour=True)["hp"] == 34


def test_repair_is_complete_or_starts_with_the_outer_layer():
    hero = Hero(con=12, armour="mail-gambeson").do("edit", pd={"mail": 17, "gambeson": 0})
    assert hero.do("repair", pd=4)["armour_pd"] == {"mail": 20, "gambeson": 1}
    assert hero.do("repair")["armour_pd"] == {"mail": 20, "gambeson": 5}
    assert hero.do("repair", pd=9)["armour_pd"] == {"mail": 20, "gambeson": 5}


def duel(**score):
    hero = Hero(skill=60, damage="5", type="slashing", **score)
    return hero.play("add", name="B", armour="plate", shield=5, **score)


def lands(hero, roll, **more):
    report = hero.campaign.play("attack", attacker="A", target="B", roll=roll, dry_run=True, **more)
    target = report.characters[1]
    return target["hp"] < target["max_hp"]


@pytest.mark.parametrize(
    ("more", "chance"),
    [
        ({}, 26),
        ({"type": "blunt"}, 36),
        ({"type": "fire"}, 58),
        ({"ignore_armour": True}, 58),
        ({"skill": 80}, 46),
    ],
)
def test_an_attack_lands_up_to_skill_less_ced(more, chance):
    assert [lands(duel(con=12), roll, **more) for roll in (chance, chance + 1)] == [True, False]


@pytest.mark.parametrize(
    ("score", "blows", "penalty"),
    [
        ({"con": 12}, {"chest": 9}, 10),
        ({"con": 12}, {"right-hand": 6}, 0),
        ({"con": 12}, {"right-hand": 6, "left-hand": 3}, 10),
        ({"con": 12}, {"right-hand": 6, "left-hand": 12}, 20),
        ({"con": 12}, {"left-foot": 6, "right-foot": 6}, 0),
        ({"ste": 100}, {"abdomen": 1, "left-hand": 46, "right-hand": 1}, 10),
    ],
)
def test_an_attack_suffers_general_physical_and_the_better_usable_arm(score, blows, penalty):
    hero = duel(**score)
    for at, damage in blows.items():
        hero.hit(damage, at)
    assert [lands(hero, roll) for roll in (26 - penalty, 27 - penalty)] == [True, False]


@pytest.mark.parametrize(
    ("blows", "code"),
    [
        ({"throat": 25}, "attacker-suffocating"),
        ({"head": 25}, "attacker-unconscious"),
        ({"left-hand": 46, "right-hand": 46}, "attacker-armless"),
        ({"none": 150}, "is-dead"),
    ],
)
def test_whoever_is_out_of_the_fight_cannot_attack(blows, code):
    hero = duel(ste=100)
    for at, damage in blows.items():
        hero.hit(damage, at)
    assert refusal(lands, hero, 1) == code
