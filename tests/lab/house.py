"""Fights for the lab's tests: the melee, and rules files and fighters made up from a seed."""

import json
from itertools import pairwise
from pathlib import Path
from typing import Literal, get_args, get_origin, get_type_hints

from msgspec.structs import replace

from balafre.lab.melee import Side
from balafre.lab.scenario import Scenario
from balafre.rules import aftermath, checks, effects, health, overrule, pools, sheets, turns
from balafre.rules.blow import Blow, strike
from balafre.rules.character import Character, Effect, Weapon
from balafre.rules.dice import SeededRoller, parse_dice
from balafre.rules.ruleset.loading import parse_rules
from balafre.rules.ruleset.model import GRADES, WEAPON_TYPES, Settings

MELEE = Path(__file__).parent.parent / "data" / "melee.toml"
CRYPT = MELEE.with_name("crypt.toml")
ZONES = ("head", "trunk", "limb")
# A new setting gets its values from its type, or else has none here and stops every test of the lab.
_NUMBERS = {
    "spl_percent": ("1", "0", "5/2"),
    "shock_threshold": ("1", "off", "1/3"),
    "suffocation_turns": ("off", "1", "3"),
    "turn_seconds": ("10", "6"),
    "clotting": ("off", "1", "3"),
}
SETTINGS = {
    key: get_args(kind) if get_origin(kind) is Literal else _NUMBERS[key]
    for key, kind in get_type_hints(Settings).items()
}


def _fraction(dice, low, high):
    parts = dice.choice([1, 2, 3, 4, 10])
    return f'"{dice.randint(max(1, int(low * parts)), int(high * parts) or 1)}/{parts}"'


def _penalty(dice):
    return ", ".join(f"{key} = {dice.choice([0, 0, 5, 15, 40])}" for key in ("general", "physical", "limb"))


def _wounds(dice):
    yield f"wounds.light_per_serious = {dice.randint(2, 4)}"
    yield f"wounds.serious_per_critical = {dice.randint(2, 3)}"
    for grade in GRADES:
        yield f"wounds.shares.{grade} = {_fraction(dice, 0, 1)}"
    for zone in ZONES:
        for grade, most in (("serious", 8), ("critical", 16)):
            numbers = f'points = {dice.randint(0, most)}, per_score = "1/{dice.randint(7, 20)}"'
            strict = dice.choice(["true", "false"])
            yield f"wounds.thresholds.{zone}.{grade} = {{ {numbers}, strict = {strict} }}"
    for row in ("head", "throat", "chest", "abdomen", "limb"):
        for grade in dice.sample(GRADES, dice.randint(0, 2)):
            more = dice.choice(
                ["", "", ", disables = true", ', condition = "coma"', ', condition = "suffocating"']
            )
            yield f"wounds.effects.{row}.{grade} = {{ {_penalty(dice)}{more} }}"


def _armours(dice):
    for name, shape in (
        ("shell", f"pd = {dice.randint(1, 9)}"),
        ("felt", f"pd = {dice.randint(1, 9)}"),
        ("shell-felt", 'layers = ["shell", "felt"]'),
    ):
        cells = [
            f"{kind} = {{ deflection = {dice.randint(0, 30)}, ca = {dice.randint(0, 5)} }}"
            for kind in WEAPON_TYPES
        ]
        yield f"armours.{name} = {{ {', '.join(cells)}, spl = {dice.randint(-4, 2)}, {shape} }}"


def _monster(dice):
    """Up to four arms, and any number of heads."""
    limbs = [f"limb-{number}" for number in range(dice.randint(0, 4))]
    zones = [*dice.choices(ZONES[:2], k=dice.randint(1, 3)), *limbs, *limbs[: dice.randint(0, 2)]]
    edges = [0, *sorted(dice.sample(range(1, 100), len(zones) - 1)), 100]
    for limb in limbs:
        yield f'bodies.monster.limbs.{limb}.role = "{dice.choice(["arm", "arm", "arm", "leg", "other"])}"'
    for number, (zone, (low, high)) in enumerate(zip(zones, pairwise(edges), strict=True)):
        where = f'zone = "limb", limb = "{zone}"' if zone in limbs else f'zone = "{zone}"'
        where += (
            f', below = "part-{zones.index(zone)}"' if zone in limbs and zones.index(zone) < number else ""
        )
        numbers = f"d100 = [{low + 1}, {high}], pool = {_fraction(dice, 0.2, 3)}"
        yield f"bodies.monster.locations.part-{number} = {{ {numbers}, {where} }}"


def _effect_options(dice):
    options = {
        "ca": [1, 4],
        "ced": [-20, 15],
        "penalty": [-15, 25],
        "lose": ["0", "1", "1d4", "1d6*2"],
        "gain": ["1", "3", "1d6", "(1d8-3)/2"],
        "helpless": [True],
    }
    chosen = {key: dice.choice(options[key]) for key in dice.sample(list(options), dice.randint(1, 3))}
    lasting = dice.choice([{}, {"days": 3}, *({"turns": turns} for turns in (1, 1, 2, 5, 12, 40))])
    return chosen | lasting | dice.choice([{}, {"type": "fire"}, {"type": "poison"}])


def _presets(dice):
    for name in ("venom", "curse", "daze"):
        options = _effect_options(dice) | ({"helpless": True, "lose": "1d3"} if name == "daze" else {})
        yield from (f"effects.{name}.{key} = {json.dumps(value)}" for key, value in options.items())


def house_rules(dice, edition):
    pooled = edition == "pools"
    lines = [f'extends = "{edition}"', *_armours(dice), *_monster(dice), *(() if pooled else _wounds(dice))]
    lines += [*_presets(dice), *(f"aim.{zone} = {dice.randint(0, 40)}" for zone in ZONES)]
    lines += [f'settings.{key} = "{dice.choice(values)}"' for key, values in SETTINGS.items()]
    lines += [
        f"health.hp_per_score = {_fraction(dice, 2, 5) if pooled else _fraction(dice, 1, 2)}",
        f"health.death_per_score = {dice.choice([0, _fraction(dice, 0, 2), _fraction(dice, 0, 2)])}",
        f"health.check_die = {dice.choice([12, 20, 100])}",
        f"health.check_per_point = {dice.randint(1, 5)}",
    ]
    for zone in ZONES:
        factor = 0 if dice.random() < 0.1 else _fraction(dice, 0.3, 2.5)
        numbers = f"bleed_steps = {dice.randint(1, 9)}, eighths_divisor = {_fraction(dice, 1, 8)}"
        lines.append(f"zones.{zone} = {{ factor = {factor}, {numbers} }}")
        lines += [f"pools.penalty_per_quarter.{zone} = {{ {_penalty(dice)} }}"] if pooled else []
    return parse_rules("\n".join(lines).encode())


def sheet_fields(dice, rules):
    pooled = rules.edition == "pools"
    made_up = [key for key in rules.armours if key in ("shell", "felt", "shell-felt")]
    fields = {
        sheets.score_field(rules): dice.randint(4, 16) if pooled else dice.randint(25, 90),
        "armour": dice.choice(["none", "mail-gambeson", dice.choice(list(rules.armours)), *made_up]),
        "body": dice.choice(["human", *rules.bodies, list(rules.bodies)[-1]]),
        "minor": dice.random() < 0.15,
        "skill": dice.randint(40, 120),
        "damage": dice.choice(
            ["1d4", "2d6+2", "1d8-1d4+1", "1d12-3", "5"] + ([] if pooled else ["1d20", "1d50"])
        ),
        "type": dice.choice([*WEAPON_TYPES * 3, "fire", "fall"]),
    }
    more = {
        "spl_modifier": (-3, 5),
        "shield": (0, 15),
        "ced_bonus": (-10, 10),
        "ca_bonus": (0, 2),
        "resistance": (1, 40),
    }
    return fields | {key: dice.randint(*span) for key, span in more.items() if dice.random() < 0.3}


def creature_fields(dice, rules, body):
    """Traits, factors and armour in pieces."""
    shape, kinds = rules.bodies[body], dice.sample([*WEAPON_TYPES, "fire", "poison"], dice.randint(0, 3))
    rows = ["none", "gambeson", "plate", *(key for key in ("shell", "felt") if key in rules.armours)]
    pieces = sorted({shape.piece_for(location) for location in shape.locations} - {None})
    return {
        **{trait: dice.random() < 0.25 for trait in ("bloodless", "painless", "relentless")},
        **{piece: dice.choice(rows) for piece in pieces if dice.random() < 0.4},
        "takes": {kind: dice.choice([0, "1/2", "2/3", "3/2", 2, 3]) for kind in kinds},
        "regenerates": dice.choice([0, 0, 1, 4]),
        "first_aid": dice.choice([None, 40, 90]),
    }


def _weathered(dice, rules, fighter):
    """After an earlier fight, some care, and the GM's overrulings."""
    roller = SeededRoller(dice.random())
    for _ in range(dice.randint(1, 4)):
        blow = Blow(
            parse_dice(str(dice.randint(1, fighter.sheet.score // 3 + 2))), "blunt", dice.randint(1, 100)
        )
        fighter = strike(rules, fighter, blow, roller)[0]
    fighter = turns.end_turns(rules, fighter, dice.randint(0, 2), roller)[0]
    for location, injury in fighter.injuries.items():
        fighter = fighter.with_injury(location, replace(injury, staunched=dice.random() < 0.4))
    if not fighter.sheet.minor:
        location, place = dice.choice(list(health.body_of(rules, fighter).locations.items()))
        if place.zone == "limb" and dice.random() < 0.3:
            fighter = overrule.set_usable(rules, fighter, location, False)[0]
        elif rules.edition == "pools":
            left = pools.size(rules, fighter, location) * dice.randint(0, 7) / 7
            fighter = overrule.set_pool(rules, fighter, location, left)[0]
        else:
            counts = (dice.randint(0, 9), dice.choice([0, 0, 1, 3]), dice.choice([0, 0, 0, 1]))
            fighter = overrule.set_wounds(rules, fighter, location, counts)[0]
    if dice.random() < 0.2:
        fighter = checks.finish(rules, fighter, dice.choice(["asleep", "bound"]), None, False)[0]
    return aftermath.settle(
        rules, replace(fighter, fainted=dice.random() < 0.05 and not fighter.sheet.relentless)
    )


def _arms(dice, rules, body, presets):
    """Named weapons, which may lay one of the `presets`, and an arm for the shield."""
    sides = [side for side in ("left", "right", "both") if rules.bodies[body].arms(side)]
    held = tuple(
        Weapon(
            f"Weapon {rank}",
            dice.randint(30, 130),
            dice.choice(["3d6", "2d6*2", "(1d8+2)/2", "1d20-(1d6-4)/2", "((1d4-3)*3+2d8)/2+1d4", "1d30"]),
            dice.choice([*WEAPON_TYPES, "fire"]),
            dice.choice(["either", "none", *sides * 2]),
            dice.choice([None, *presets]),
        )
        for rank in range(dice.randint(0, 3))
    )
    return {"weapons": held, "shield": 30, "shield_arm": dice.choice([*sides[:-1], None])}


def _affected(dice, rules, fighter):
    """Some effects have a preset's name, in one language or the other."""
    names = ["Poison", "Burning", "Sommeil", "Daze", "Charm", "Hex"]
    for name in dice.sample(names, 0 if fighter.dead else dice.randint(0, 3)):
        fighter = effects.lay(rules, fighter, Effect(name, **_effect_options(dice)), dice.random() < 0.5)[0]
    return fighter


def encounter(dice, rules, weathered=False, equipped=False, monstrous=False):
    """If `equipped`, with weapons, shield arms, effects and tactics. If `monstrous`, with all the rest."""
    presets = [
        key for key in ("poison", "burning", "stunned", "venom", "curse", "daze") if key in rules.effects
    ]

    def fighter(name):
        fields = sheet_fields(dice, rules)
        fields |= _arms(dice, rules, fields["body"], presets * monstrous) if equipped else {}
        fields |= creature_fields(dice, rules, fields["body"]) if monstrous else {}
        (sheet,) = sheets.recruit(rules, sheets.Recruit(name=name, perception=15, spl=15, **fields))
        made = aftermath.settle(rules, Character(sheet))
        made = _weathered(dice, rules, made) if weathered and dice.random() < 0.7 else made
        return _affected(dice, rules, made) if equipped and dice.random() < 0.6 else made

    def side(name):
        fighters = tuple(fighter(f"{name}{rank}") for rank in range(dice.randint(1, 3)))
        places = ["head", "chest", "left-hand", "part-0", "part-1"]
        aims = {each.name: dice.choice(places) for each in fighters if monstrous and dice.random() < 0.4}
        return Side(name, fighters, dice.choice([None, None, 30, 50, 100]) if equipped else None, aims)

    sides = "ABC"[: dice.choice([2, 2, 3])]
    return Scenario(rules, tuple(map(side, sides)), equipped and dice.random() < 0.5)
