import pytest

from balafre.base import limits
from balafre.rules import attack, blow
from balafre.rules.character import Character, Sheet, Weapon
from balafre.rules.dice import SeededRoller, parse_dice
from balafre.rules.ruleset.loading import preset
from tests.rules.hero import Hero, refusal

RULES = preset("pools")
HANDS = ("either", "left", "right", "both", "none")


def armed(**sheet):
    """With a weapon of skill 70 for each way of holding one, and someone to attack."""
    hero = Hero(**({"con": 12} | sheet))
    hero.campaign.add("B", con=100)
    for hands in HANDS:
        hero.weapon(hands, skill=70, damage=1, hands=hands)
    return hero


def chance(hero, weapon, **more):
    hero.play("attack", attacker="A", target="B", weapon=weapon, roll=100, **more)
    return hero.steps["armour.attack.misses"]["values"]["chance"]


def test_a_weapon_suffers_the_arms_that_hold_it():
    hero = armed().hit(3, "left-hand").hit(6, "right-forearm").hit(9, "chest")
    assert [chance(hero, hands) for hands in HANDS] == [50, 50, 40, 30, 60]
    assert chance(hero, "both", modifier=-10, why="dusk") == 20
    assert hero.steps["weapon.hands.summed"]["values"]["arm"] == 30


def test_an_arm_with_a_disabled_part_holds_nothing():
    hero = armed().hit(12, "left-hand").hit(12, "right-shoulder")
    assert [chance(hero, hands) for hands in ("either", "right", "none")] == [50, 50, 70]
    assert [refusal(chance, hero, hands) for hands in ("left", "both")] == ["weapon-unusable"] * 2
    hero.hit(12, "right-hand")
    assert (refusal(chance, hero, "either"), chance(hero, "none")) == ("weapon-unusable", 70)


def test_an_unusable_default_is_refused_with_the_usable_ones_named(cli):
    cli("new")
    for line in ("add A --con 12", "add B --con 12", "hit A 12 --at right-hand"):
        cli(line)
    cli("weapon A bow --skill 70 --damage 5 --hands both")
    cli("weapon A dagger --skill 50 --damage 2")
    assert cli.refused("attack A B") == (
        "Refused: A cannot use “bow” (both hands): right hand disabled. Still usable: dagger.\n"
    )


@pytest.mark.parametrize(
    ("sheet", "given", "skill"),
    [
        ({"skill": 40, "damage": "1"}, {}, 40),
        ({}, {}, 70),
        ({"skill": 40}, {}, 70),
        ({"skill": 40}, {"damage": "1"}, 40),
        ({}, {"skill": 55}, 55),
    ],
)
def test_the_default_is_the_sheets_own_weapon_or_else_the_first(sheet, given, skill):
    assert chance(armed(**sheet), None, **given) == skill


def test_the_unconscious_the_helpless_and_the_suffocating_use_no_weapon():
    assert refusal(chance, armed().do("edit", state="unconscious"), "none") == "attacker-unconscious"
    assert refusal(chance, armed().effect("Net", helpless=True), "none") == "attacker-helpless"
    hero = Hero(ste=60).weapon("spell", skill=50, damage=1, hands="none").hit(45, "chest")
    hero.campaign.add("B", ste=60)
    assert refusal(chance, hero, "spell") == "attacker-suffocating"


def test_changing_a_weapon_keeps_what_is_not_given_and_its_name_matches_whole():
    hero = Hero(con=12).weapon("Épée longue", skill=70, damage="2D6", type="tranchant", hands="droite")
    hero.weapon("epee LONGUE", skill=75).weapon("Épée", skill=10, damage=1)
    assert hero["weapons"] == [
        {"name": "Épée longue", "skill": 75, "damage": "2d6", "type": "slashing", "hands": "right"},
        {"name": "Épée", "skill": 10, "damage": "1", "type": None, "hands": "either"},
    ]
    assert [each["name"] for each in hero.weapon("epee l", drop=True)["weapons"]] == ["Épée"]


def test_bad_weapons_are_refused():
    hero, wolf = Hero(con=12), Hero(con=9, body="quadruped")
    assert refusal(hero.weapon, "bow", skill=70) == "weapon-needs"
    assert refusal(hero.weapon, " ", skill=70, damage=1) == "label-empty"
    assert refusal(hero.weapon, "bow", drop=True) == "no-weapons"
    assert refusal(chance, armed(), "halberd").startswith("unknown")
    assert refusal(chance, armed(), "both", modifier=1001) == "out-of-range"
    assert refusal(wolf.weapon, "fangs", skill=60, damage=1, hands="both") == "no-such-arm"
    assert refusal(wolf.do, "edit", shield_arm="left") == "no-shield-arm"
    assert refusal(armed().do, "edit", body="quadruped") == "no-such-arm"
    for number in range(limits.WEAPONS):
        hero.weapon(f"knife {number}", skill=1, damage=1)
    assert refusal(hero.weapon, "fork", skill=1, damage=1) == "too-many-weapons"


@pytest.mark.parametrize(("arm", "ced"), [("left", 0), ("right", 15), (None, 15)])
def test_a_shield_counts_while_its_arm_can_hold_it(arm, ced):
    assert Hero(con=12, shield=15, shield_arm=arm).hit(12, "left-hand")["ced"]["blunt"] == ced


def test_the_chance_offered_for_a_weapon_is_the_share_of_rolls_that_land():
    held = (Weapon("bow", 75, "1d8", "piercing", "both"), Weapon("torch", 140, "2", "fire"))
    archer, knight = Character(Sheet("A", 12, weapons=held)), Character(Sheet("B", 12, "plate", shield=5))
    archer, _ = blow.strike(RULES, archer, blow.Blow(parse_dice("6"), at="left-hand"), SeededRoller(0))
    for weapon, offered, _ in attack.options(RULES, archer, knight, -10):
        struck = blow.Blow(parse_dice("9"), weapon.type)
        how = (RULES, archer, knight, weapon.skill, struck, SeededRoller(0))
        landed = [
            attack.attack(*how, roll, weapon=weapon, modifier=-10)[0] != knight for roll in range(1, 101)
        ]
        assert sum(landed) == offered == {"bow": 75 - 10 - 20 - 32, "torch": 100}[weapon.name]


def test_a_weapon_with_no_type_has_no_chance_against_armour_that_needs_one():
    brawler, knight = (
        Character(Sheet("A", 12, weapons=(Weapon("", 50, "3"),))),
        Character(Sheet("B", 12, "plate")),
    )
    assert attack.options(RULES, brawler, knight) == [(brawler.sheet.own_weapon, None, None)]
