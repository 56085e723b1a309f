"""Random fights, played by Balafre and by a plain model of the rules, agree after every command."""

from itertools import product
from random import Random

import pytest

from tests.rules.hero import Hero, refusal
from tests.rules.oracle import GRADES, Fighter
from tests.rules.tables import ARMOURS, TYPES, location_of

CHOICES = {
    "bleeding": ("by-zone", "quarters", "eighths", "off"),
    "rounding": ("exact", "down", "up"),
    "movement": ("each-location", "both-legs"),
    "merging": ("location", "body"),
}


def blow(dice, hero, model):
    kind = dice.choice([*TYPES, *TYPES, "fire", "fall"])
    damage = dice.randint(0, dice.choice([4, 4, model.score // 2 + 2, model.score + 3]))
    roll = dice.randint(1, 100) if kind in TYPES or dice.random() < 0.5 else None
    at = location_of(roll) if roll else None
    if model.hurt() and dice.random() < 0.5:
        roll = at = dice.choice(model.hurt())
    hero.hit(damage, roll, kind)
    model.hit(damage, kind, at)


def turns(dice, hero, model):
    hero.turn(count := dice.choice([1, 1, 2, 5, 17]))
    for _ in range(count):
        model.turn()


def care(dice, hero, model):
    at = dice.choice([None, *model.hurt()])
    if model.dead:
        assert refusal(hero.do, "staunch") == "is-dead"
    elif model.checks:
        hero.do("check", answer=(die := dice.randint(1, 20 if model.pools else 100)))
        model.answer(die)
    elif model.fainted:
        hero.do("wake")
        model.fainted = False
    elif dice.random() < 0.5:
        hero.do("staunch", at=at)
        model.staunch(at)
    elif model.pools or at is None:
        hero.do("heal", points=(points := dice.randint(1, 2 * model.score)), at=at)
        model.heal(points, at)
    else:
        grade = dice.choice([grade for grade in range(3) if model.wounds[at][grade]])
        hero.do("heal", at=at, wound=GRADES[grade])
        model.heal_wound(at, grade)


def effect(dice, hero, model):
    label = dice.choice(["Venin", "Troll", "Égide"])
    if label in model.effects and dice.random() < 0.5:
        hero.effect(label, end=True)
        del model.effects[label]
        return
    numbers = {"lose": dice.randint(1, 4), "gain": dice.randint(1, 5), "ca": 2, "helpless": True}
    numbers |= {"ced": dice.choice([-15, 10]), "penalty": dice.choice([-10, 25])}
    options = {key: numbers[key] for key in dice.choices(list(numbers), [3, 4, 1, 1, 1, 1], k=2)}
    model.effects[label] = options | {"turns": dice.choice([None, None, 1, 3, 12])}
    hero.effect(label, **model.effects[label])


def rest(dice, hero, model):
    if model.flows():
        assert refusal(hero.rest, 1) == "rest-bleeding"
    elif model.cannot_rest():
        assert refusal(hero.rest, 1) == model.cannot_rest()
    else:
        hero.rest(days := dice.choice([1, 3, 4, 26]))
        model.rest(days)
    if model.armour and dice.random() < 0.3:
        hero.do("repair")
        model.repair()


def fight(dice, pools, settings, effects):
    score, armour = dice.randint(3, 20) if pools else dice.randint(30, 100), dice.choice([None, *ARMOURS])
    armour = "mail-gambeson" if dice.random() < 0.2 else armour
    minor, bonus = dice.random() < 0.1, dice.choice([0, 0, 0, 1])
    hero = Hero(settings, **{"con" if pools else "ste": score}, armour=armour, minor=minor, ca_bonus=bonus)
    model = Fighter(pools, settings, score, armour, minor, bonus)
    for _ in range(30):
        was_dead = model.dead
        weights = {blow: 6, turns: 2, care: 4, rest: not was_dead, effect: effects and not was_dead}
        (act,) = dice.choices(list(weights), list(weights.values()))
        act(dice, hero, model)
        expected, actual = model.shown(), hero.campaign.status("A")
        assert {key: actual[key] for key in expected} == expected, hero.campaign.log()
        if was_dead:
            break


@pytest.mark.parametrize("edition", ["pools", "wounds"])
@pytest.mark.parametrize("values", list(product(*CHOICES.values())), ids="/".join)
def test_random_fights_follow_the_model(edition, values):
    dice = Random(f"{edition}{values}")
    for effects in (False, True):
        settings = dict(zip(CHOICES, values, strict=True)) | {
            "spl_percent": dice.choice(["1", "5", "1/2"]),
            "shock_threshold": dice.choice(["1", "1", "1/4", "3/2", "off"]),
            "suffocation_turns": dice.choice(["off", 1, 6]),
        }
        fight(dice, edition == "pools", settings, effects)
