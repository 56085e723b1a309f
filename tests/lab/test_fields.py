"""Every field of a character either changes the lab's fight, as it does the rules', or is declared idle.

A new field fails here until it has a line in `HANDLED` or in `IDLE`.
"""

from fractions import Fraction

import pytest
from msgspec.structs import replace

from balafre.lab.scenario import Scenario, from_cast
from balafre.lab.simulation.fights import simulate
from balafre.lab.variation import IDLE_FIELDS
from balafre.rules.character import Character, Check, Effect, Injury, Sheet, Weapon, Wound
from balafre.rules.ruleset.loading import preset, with_settings
from tests.lab.simulation.test_kernel import agree

POOLS, WOUNDS = preset("pools"), with_settings(preset("wounds"), {"suffocation_turns": "9"})
CLOTTING = with_settings(POOLS, {"clotting": "3"})
SWORD = {"weapons": (Weapon("", 70, "2d8", "slashing"),)}
FOE = Character(Sheet("Foe", 9, "plate", npc=True, **SWORD))
FRIEND = Character(Sheet("Friend", 9, **SWORD))
HERO = Character(Sheet("Hero", 9, "mail", shield=20, perception=9, spl=9, **SWORD))
AXE, SPELL, CUT = Weapon("Axe", 80, "3d6", "slashing"), Effect("Spell", 3, ca=1), Injury(Fraction(9))


def sheet(**values):
    return replace(HERO, sheet=replace(HERO.sheet, **values))


def state(hero=HERO, **values):
    return replace(hero, **values)


def armed(**values):
    return state(sheet(weapons=(replace(AXE, **values),)), maimed=("left-hand",))


def affected(**values):
    return state(effects=(replace(SPELL, **values),))


def wounded(location, *grades, **values):
    return state(sheet(score=60), injuries={location: Injury(wounds=tuple(map(Wound, grades)))}, **values)


SHEET = {
    "score": 12, "armour": "plate", "body": "quadruped", "npc": True, "minor": True, "spl_modifier": 9,
    "shield": 0, "ced_bonus": 9, "ca_bonus": 2, "resistance": 1, "shield_arm": "left", "weapons": (AXE,),
    "bloodless": True, "painless": True, "relentless": True, "takes": (("slashing", Fraction(1, 2)),),
    "regenerates": 2, "helmet": "plate", "bracers": "none", "greaves": "leather",
}  # fmt: skip
STATE = {
    "sheet": sheet(score=12).sheet, "lost": Fraction(9), "injuries": {"chest": CUT}, "wear": {"mail": 19},
    "maimed": ("left-hand", "right-hand"), "checks": (Check("resistance"),), "fainted": True, "dead": True,
    "off_stage": True, "effects": (SPELL,),
}  # fmt: skip
WEAPON = {"skill": 99, "damage": "4d6", "type": "blunt", "hands": "both", "effect": "poison"}
EFFECT = {"turns": 9, "ca": 5, "ced": 20, "penalty": 20, "lose": "1d4", "gain": "2", "helpless": True}
ASLEEP, BOUND = (Check("perception"),), (Check("spl"),)
TROLL = state(sheet(regenerates=9, takes=(("fire", Fraction(2)),)), lost=Fraction(20))
BURN = Effect("Burn", 3, lose="2")
# Two heroes who differ only by that field.
HANDLED = {
    **{(Sheet, key): (HERO, sheet(**{key: value})) for key, value in SHEET.items()},
    (Sheet, "perception"): (state(checks=ASLEEP), state(sheet(perception=18), checks=ASLEEP)),
    (Sheet, "spl"): (state(checks=BOUND), state(sheet(spl=18), checks=BOUND)),
    (Sheet, "first_aid"): (HERO, sheet(first_aid=10)),
    (Sheet, "ally"): (sheet(npc=True), sheet(npc=True, ally=True)),
    **{(Character, key): (HERO, state(**{key: value})) for key, value in STATE.items()},
    (Character, "turns_suffocating"): (
        wounded("throat", "critical"),
        wounded("throat", "critical", turns_suffocating=8),
    ),
    **{(Weapon, key): (armed(), armed(**{key: value})) for key, value in WEAPON.items()},
    **{(Effect, key): (affected(), affected(**{key: value})) for key, value in EFFECT.items()},
    (Character, "seared"): (TROLL, state(TROLL, seared=True)),
    (Effect, "type"): (state(TROLL, effects=(BURN,)), state(TROLL, effects=(replace(BURN, type="fire"),))),
    (Effect, "days"): (affected(turns=None, lose="1"), affected(turns=None, lose="1", days=3)),
    (Effect, "overtime"): (affected(lose="9"), affected(lose="9", overtime=True)),
    (Injury, "turns_bled"): (
        state(injuries={"head": CUT}),
        state(injuries={"head": replace(CUT, turns_bled=2)}),
    ),
    (Injury, "lost"): (state(injuries={"chest": CUT}), state(injuries={"chest": Injury(Fraction(20))})),
    (Injury, "staunched"): (
        state(injuries={"chest": CUT}),
        state(injuries={"chest": replace(CUT, staunched=True)}),
    ),
    (Injury, "wounds"): (wounded("chest", "light"), wounded("chest", "light", "serious")),
    (Wound, "grade"): (wounded("chest", "light"), wounded("chest", "serious")),
    (Check, "kind"): (state(checks=ASLEEP), state(checks=(Check("constitution"),))),
    (Check, "penalty"): (state(checks=ASLEEP), state(checks=(Check("perception", 5),))),
}
IDLE = {
    # An encounter only says who is called to a fight.
    Sheet: "name hidden encounter gender memo",
    Character: "given_armour given_weapons",
    Weapon: "name",
    # Its names only say which effect replaces it, which `house.py` varies.
    Effect: "name english",
    Injury: "",
    Wound: "days_rested",
    # Only the GM's own tests have these, and they have no consequence.
    Check: "label skill on_sheet",
}


def fight(hero, field) -> Scenario:
    rules = WOUNDS if hero.sheet.score == 60 else CLOTTING if field == "turns_bled" else POOLS
    return replace(from_cast(rules, [hero, FRIEND, FOE], "Party", "Foes"), tends=field == "first_aid")


@pytest.mark.parametrize("kind", IDLE)
def test_every_field_is_handled_or_declared_idle(kind):
    handled = [field for each, field in HANDLED if each is kind]
    assert sorted([*handled, *IDLE[kind].split()]) == sorted(kind.__struct_fields__)


@pytest.mark.parametrize(("kind", "field"), HANDLED)
def test_a_handled_field_changes_the_fight_as_it_does_under_the_rules(kind, field):
    before, after = (fight(hero, field) for hero in HANDLED[kind, field])
    assert simulate(before, 300, seed=1, threads=1) != simulate(after, 300, seed=1, threads=1)
    agree(after, fights=1, last_turn=4, aftermath=2)


def test_an_idle_field_of_the_sheet_is_not_offered_for_comparison():
    assert set(IDLE[Sheet].split()) <= set(IDLE_FIELDS)
