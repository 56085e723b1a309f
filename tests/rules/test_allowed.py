from fractions import Fraction
from random import Random
from typing import get_args

from msgspec.structs import replace

from balafre.base.refusal import Refusal
from balafre.rules import allowed, armour, asked, attack, blow, care, checks, effects, rest
from balafre.rules.character import Character, Effect, Sheet
from balafre.rules.dice import SeededRoller, parse_dice
from balafre.rules.ruleset.loading import preset
from tests.rules.battered import battered

BLOW, ROLLER = blow.Blow(parse_dice("1"), "blunt"), SeededRoller(0)
DOING = {
    "attack": lambda rules, who: attack.attack(rules, who, Character(Sheet("B", 10)), 50, BLOW, ROLLER),
    "hit": lambda rules, who: blow.strike(rules, who, BLOW, ROLLER),
    "finish": lambda rules, who: checks.finish(rules, who, "tied", None, False),
    "check": lambda rules, who: checks.answer(rules, who, True, ROLLER),
    "ask": lambda rules, who: asked.ask(rules, who, "Climb"),
    "effect": lambda rules, who: effects.lay(rules, who, Effect("Ward")),
    "staunch": lambda rules, who: care.staunch(rules, who, None),
    "heal": lambda rules, who: care.heal(rules, who, Fraction(1), None),
    "wake": care.wake,
    "rest": lambda rules, who: rest.rest(rules, who, 1),
    "repair": lambda rules, who: armour.repair(rules, who, None),
}


def met(act, rules, character):
    try:
        act(rules, character)
    except Refusal as refusal:
        return refusal
    return None


def test_asking_gives_the_refusal_that_doing_meets():
    seen = set()
    for seed in range(150):
        dice = Random(seed)
        rules, character = battered(dice, ["1"])
        sheet = replace(character.sheet, armour=dice.choice([None, "mail"]))
        character = replace(character, sheet=sheet, off_stage=dice.random() < 0.1)
        for action, act in DOING.items():
            refusal = met(act, rules, character)
            assert allowed.refusal(rules, character, action) == refusal
            assert not (refusal and action in allowed.offered(rules, character))
            seen.add((action, bool(refusal)))
    assert seen == {(action, refused) for action in get_args(allowed.Action) for refused in (False, True)}


def test_what_would_change_nothing_is_not_offered():
    rules, aude = preset("pools"), Character(Sheet("Aude", 12, "mail"))
    usual = {"attack", "hit", "finish", "ask", "effect", "heal", "rest"}
    assert allowed.offered(rules, aude) == usual
    hurt, _ = blow.strike(rules, aude, blow.Blow(parse_dice("13"), "slashing", "chest"), ROLLER)
    assert allowed.offered(rules, hurt) == usual - {"rest"} | {"staunch", "repair", "check"}
    assert allowed.offered(rules, replace(aude, dead=True)) == set()
