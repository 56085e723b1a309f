"""The effects that a fight can bring, and the factors by which its fighters take each type of damage."""

from collections.abc import Iterable
from typing import Any

from msgspec.structs import replace

from balafre.lab import melee, probes
from balafre.lab.scenario import Scenario
from balafre.lab.simulation.formulas import Term, formula
from balafre.lab.simulation.kernel.layout import LASTING
from balafre.lab.weapon_choice import complete_weapons
from balafre.rules import armour, creatures, effects, health
from balafre.rules.character import Character, Effect, Sheet
from balafre.rules.dice import parse_dice
from balafre.rules.ruleset.model import Rules
from balafre.rules.terms import DAMAGE_TYPES

# An effect may have none.
TYPES = (*DAMAGE_TYPES, None)
_ANYONE = Sheet("", 100)


def presets_in(scenario: Scenario) -> dict[str, Effect]:
    """Those that its weapons lay."""
    held = (weapon.effect for each in scenario.fighters for weapon in complete_weapons(each.sheet))
    return {key: effects.of_preset(scenario.rules, key) for key in dict.fromkeys(held) if key}


def effects_in(scenario: Scenario) -> dict[Effect, int]:
    """Each one's row. Row 0 is for a weapon that lays none."""
    borne = (effect for each in scenario.fighters for effect in each.effects)
    found = dict.fromkeys([Effect(""), *presets_in(scenario).values(), *borne])
    return {effect: row for row, effect in enumerate(found)}


def may_gain(character: Character, presets: Iterable[Effect]) -> bool:
    return bool(character.sheet.regenerates) or any(each.gain for each in (*character.effects, *presets))


def fleshes_in(scenario: Scenario) -> list[Sheet]:
    """A sheet for each different set of factors, the first having none."""
    found = dict.fromkeys([(), *(each.sheet.takes for each in scenario.fighters)])
    return [replace(_ANYONE, takes=takes, regenerates=1) for takes in found]


def factor_rows(flesh: Sheet) -> list[tuple[int, int, bool]]:
    typed = [(*flesh.factor(kind).as_integer_ratio(), creatures.sears(flesh, kind)) for kind in DAMAGE_TYPES]
    return [*typed, (1, 1, False)]


def most_points(effect: Effect) -> int:
    return max(parse_dice(each or "0").highest for each in (effect.lose, effect.gain))


def effect_row(
    rules: Rules, effect: Effect, presets: list[Effect], terms: list[Term], formulas: list[dict[str, int]]
) -> dict[str, Any]:
    """Adds its loss and its gain to the `formulas`. Its label is the rank of the preset that replaces it."""
    under, works = Character(_ANYONE, effects=(effect,)), not effect.days
    (spent,) = effects.laid(rules, Character(_ANYONE), effect, True)[0].effects
    same = (
        rank for rank, each in enumerate(presets) if effect.is_called(each.name, each.english or each.name)
    )
    formulas += [formula(terms, effect.lose), formula(terms, effect.gain)]
    return {
        "label": next(same, len(presets)),
        "turns": effect.turns or LASTING,
        "spent_turns": spent.turns or LASTING,
        "hamper": health.effect_penalty(under),
        "ca_bonus": armour.ca_bonus(under),
        "dodge": probes.defence(rules, replace(under, effects=(replace(effect, helpless=False),)), None),
        "type": TYPES.index(effect.type),
        "first_formula": len(formulas) - 2,
        "most_lost": parse_dice(effect.lose or "0").highest * works,
        "loses": bool(effect.lose) and works,
        "gains": bool(effect.gain) and works,
        "gaining": melee.gaining(under),
        "helpless": effect.helpless,
        "sleep": not effects.without_sleep(rules, under)[0].effects,
    }
