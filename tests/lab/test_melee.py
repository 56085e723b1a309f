"""What the fighters of `lab.melee` choose. The kernel is held to it in `simulation/test_kernel.py`."""

from fractions import Fraction

from msgspec.structs import replace

from balafre.lab.melee import Melee, Side, doomed, in_the_fight
from balafre.lab.weapon_choice import best_weapon
from balafre.rules import bleeding
from balafre.rules.character import Character, Effect, Injury, Sheet, Weapon
from balafre.rules.dice import SeededRoller
from balafre.rules.ruleset.loading import preset

RULES = preset("pools")


def harmless(name, **state):
    return Character(Sheet(name, 12, skill=0, damage="1"), **state)


def played(*sides):
    melee = Melee(RULES, sides, SeededRoller(1))
    list(melee.turns(100))
    return melee


def test_the_best_weapon_that_the_arms_allow_is_used():
    held = (
        Weapon("Bite", 50, "1d4", hands="none"),
        Weapon("Maul", 10, "5d6", hands="both"),
        Weapon("Bow", 60, "2d6", hands="both"),
        Weapon("Sword", 60, "1d10", hands="right"),
    )
    archer = Character(Sheet("Aude", 12, skill=60, damage="1d6", weapons=held))
    losses = [(), ("left-hand",), ("right-hand",), ("left-hand", "right-hand")]
    assert [best_weapon(RULES, replace(archer, maimed=each)).name for each in losses] == [
        "Bow",
        "Sword",
        "",
        "Bite",
    ]
    assert not in_the_fight(RULES, harmless("Aude", maimed=losses[-1]))


def test_whoever_is_helpless_for_a_time_stays_in_the_fight():
    assert in_the_fight(RULES, harmless("Aude", effects=(Effect("Stunned", 2, helpless=True),)))
    assert not in_the_fight(RULES, harmless("Aude", effects=(Effect("Asleep", helpless=True),)))


def test_a_side_flees_at_the_end_of_the_turn_that_brings_its_losses():
    """Ten PV a turn take 39 in four turns."""
    band = (harmless("A", effects=(Effect("Poison", lose="10"),)), harmless("B"), harmless("C"))
    party = Side("Party", (harmless("Aude"),))
    melee = played(party, Side("Band", band, flees=33))
    assert (melee.turn, melee.fled, melee.sides_left) == (4, {1}, [0])
    assert played(party, Side("Band", band, flees=34)).turn == 100


def test_a_lone_winner_bandages_one_a_turn_the_most_pressed_first():
    """An empty head bleeds 16 PV a turn, and death is at a loss of 51. The fight itself takes one turn."""

    def dying(name, lost):
        return harmless(name, lost=Fraction(lost), injuries={"head": Injury(Fraction(24))})

    own = (dying("Slow", 0), dying("Fast", 30), dying("Too late", 25), harmless("Aude"))
    melee = played(Side("Party", own), Side("Foes", (dying("Foe", 0),)))
    melee.aftermath(100, tends=True)
    assert [doomed(RULES, each) for each in melee.cast] == [False, False, True, False, True]
    assert [(each.lost, bleeding.rate(RULES, each)) for each in melee.cast[:2]] == [(32, 0), (46, 0)]
