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
    return Character(Sheet(name, 12, weapons=(Weapon("", 0, "1"),)), **state)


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
    archer = Character(Sheet("Aude", 12, weapons=(Weapon("", 60, "1d6"), *held)))
    losses = [(), ("left-hand",), ("right-hand",), ("left-hand", "right-hand")]
    assert [best_weapon(RULES, replace(archer, maimed=each)).name for each in losses] == [
        "Bow",
        "Sword",
        "",
        "Bite",
    ]
    assert not in_the_fight(RULES, harmless("Aude", maimed=losses[-1]))


def test_the_best_weapon_depends_on_the_target():
    """A spear is worth 7 and a mace 6. A torch, at half the skill, is (2.5 + 3 × 3.5) / 2."""
    held = (
        Weapon("Spear", 60, "2d6", "piercing"),
        Weapon("Mace", 60, "6", "blunt"),
        Weapon("Torch", 30, "1d4", "fire", effect="burning"),
    )
    aude = Character(Sheet("Aude", 12, weapons=held))
    for takes, best in [
        ({}, "Spear"),
        ({"piercing": Fraction(1, 2)}, "Torch"),
        ({"piercing": Fraction(1, 2), "fire": Fraction(1, 2)}, "Mace"),
        ({"fire": Fraction(2)}, "Torch"),
    ]:
        assert best_weapon(RULES, aude, Sheet("Foe", 9, takes=tuple(takes.items()))).name == best


def test_a_stun_costs_as_many_goes_whether_or_not_its_victim_has_attacked():
    """The preset lasts two goes."""
    stunner = Character(Sheet("A", 12, weapons=(Weapon("", 200, "1", effect="stunned"),)))
    attacked_first = set()
    for seed in range(8):
        melee = Melee(RULES, [Side("A", (stunner,)), Side("B", (harmless("B"),))], SeededRoller(seed))
        turns = melee.turns(3)
        next(turns)
        attacked_first.add(first := melee.attacks == 2)
        assert [each.turns for each in melee.cast[1].effects] == [2 if first else 1]
    assert attacked_first == {False, True}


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


def test_first_aid_is_one_location_a_turn_and_may_fail():
    cuts = {"head": Injury(Fraction(3)), "chest": Injury(Fraction(9))}

    def bandaged(turns, **skill):
        helper = Character(replace(harmless("Aude").sheet, **skill))
        melee = Melee(
            RULES, [Side("Party", (helper, harmless("Hurt", injuries=cuts, fainted=True)))], SeededRoller(1)
        )
        melee.aftermath(turns, tends=True)
        return [key for key, injury in melee.cast[1].injuries.items() if injury.staunched]

    assert [bandaged(1), bandaged(2), bandaged(2, first_aid=0), bandaged(2, body="quadruped")] == [
        ["head"],
        ["head", "chest"],
        [],
        [],
    ]
