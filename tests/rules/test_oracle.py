"""Random fights, played by Balafre and by a plain model of the rules, agree after every command."""

from itertools import product
from random import Random

import pytest

from tests import cases
from tests.rules.hero import Hero, refusal
from tests.rules.oracle import GRADES, ZONE, Fighter
from tests.rules.tables import ARMOURS, BODY, TYPES, location_of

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


def attack(dice, hero, model):
    """With a venomous bite, at a rolled location or aimed."""
    kind, damage, roll, place = (
        dice.choice(TYPES),
        dice.randint(1, 6),
        dice.randint(1, 100),
        dice.randint(1, 100),
    )
    aim = dice.choice([None, dice.choice(list(BODY))])
    hero.play(
        "attack",
        attacker="B",
        target="A",
        damage=damage,
        type=kind,
        roll=roll,
        aim=aim,
        at=None if aim else place,
    )
    at = aim or location_of(place)
    cost = {"head": 40, "trunk": 10, "limb": 20}[ZONE[at]] if aim and not model.minor else 0
    if roll <= 90 - cost - model.ced(kind, at):
        model.hit(damage, kind, at, {"turns": 5, "lose": 2 if model.pools else 3, "type": "poison"})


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
    elif dice.random() < 0.2:
        hero.do("staunch", by="B", roll=(roll := dice.randint(1, 100)))
        if roll <= 60 and (worst := model.worst()):
            model.staunch(worst)
    elif dice.random() < 0.1:
        hero.do("heal", points=(points := dice.randint(1, 9)), everywhere=True)
        model.potion(points)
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
    options |= {"turns": dice.choice([None, None, 1, 3, 12]), "type": dice.choice([None, "fire", "poison"])}
    if dice.random() < 0.3:
        options |= {"turns": None, "days": dice.choice([1, 3, 12])}
    hero.effect(label, **options)
    model.lay(label, options)


def rest(dice, hero, model):
    if model.flows():
        assert refusal(hero.rest, 1) == "rest-bleeding"
    elif model.cannot_rest():
        assert refusal(hero.rest, 1) == model.cannot_rest()
    else:
        pace = dice.choice([0, 1, 1, 2])
        hero.rest(days := dice.choice([1, 3, 4, 26]), pace=("march", "rest", "nursed")[pace])
        for _ in range(days):
            if not model.dead:
                model.day(pace)
    if (model.pd or model.piece_pd) and dice.random() < 0.3:
        hero.do("repair")
        model.repair()


def creature(dice):
    options = {
        **dict.fromkeys(("bloodless", "painless", "relentless"), True),
        "regenerates": dice.randint(1, 4),
        **{
            piece: dice.choice(["none", "gambeson", "studded", "plate"])
            for piece in ("helmet", "bracers", "greaves")
        },
    }
    takes = {
        kind: dice.choice(["0", "1/2", "3/2", "2"]) for kind in dice.sample([*TYPES, "fire", "poison"], 2)
    }
    return {key: value for key, value in options.items() if dice.random() < 0.4} | {"takes": takes}


def fight(dice, pools, settings, effects, options):
    score, armour = dice.randint(3, 20) if pools else dice.randint(30, 100), dice.choice([None, *ARMOURS])
    armour = "mail-gambeson" if dice.random() < 0.2 else armour
    minor, bonus = dice.random() < 0.1, dice.choice([0, 0, 0, 1])
    scored = {"con" if pools else "ste": score}
    hero = Hero(settings, **scored, armour=armour, minor=minor, ca_bonus=bonus, **options)
    hero.campaign.add("B", **scored, first_aid=60)
    hero.play("weapon", name="B", weapon="crocs", skill=90, damage=1, effect="poison")
    model = Fighter(pools, settings, score, armour, minor, bonus, **options)
    for _ in range(30):
        was_dead = model.dead
        weights = {blow: 6, turns: 2, care: 4, rest: not was_dead, effect: effects and not was_dead}
        weights[attack] = 2 * effects
        (act,) = dice.choices(list(weights), list(weights.values()))
        act(dice, hero, model)
        expected, actual = model.shown(), hero.campaign.status("A")
        assert {key: actual[key] for key in expected} == expected, hero.campaign.log()
        if was_dead:
            break


SETTINGS = list(product(*CHOICES.values()))


# Every third of them still has each value of each setting, and each bleeding with each rounding.
@pytest.mark.parametrize("edition", ["pools", "wounds"])
@pytest.mark.parametrize("values", SETTINGS[:: cases(3, 1)], ids="/".join)
def test_random_fights_follow_the_model(edition, values):
    dice = Random(f"{edition}{values}")
    for effects, options in ((dice.random() < 0.5, {}), (True, creature(dice))):
        settings = dict(zip(CHOICES, values, strict=True)) | {
            "spl_percent": dice.choice(["1", "5", "1/2"]),
            "shock_threshold": dice.choice(["1", "1", "1/4", "3/2", "off"]),
            "suffocation_turns": dice.choice(["off", 1, 6]),
            "clotting": dice.choice(["off", "off", 1, 3]),
        }
        fight(dice, edition == "pools", settings, effects, options)
