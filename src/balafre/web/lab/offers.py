"""What the lab's forms offer to choose from."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from balafre.lab import volley
from balafre.lab.variation import LABELS
from balafre.rules import weapons
from balafre.rules.character import PIECES as PIECES, Sheet
from balafre.rules.fields import OWN_WEAPON
from balafre.rules.ruleset.model import HUMAN, Rules
from balafre.rules.sheets import SWITCHES, score_field
from balafre.rules.terms import NONE
from balafre.text.lab.sweeps import varied_choices
from balafre.text.language import Language
from balafre.web.forms import setting_fields

DEFENCES = volley.DEFENCES
TRAIT_SWITCHES = tuple(key for key in volley.TRAITS if key in SWITCHES)
FLIGHTS = (25, 50, 75)
# A name, and what choosing it puts in the form's fields.
Source = tuple[str, dict[str, object]]


class Variable(NamedTuple):
    """Something to vary: its `choices` to tick, or else `values` to start typing from."""

    label: object
    values: str = ""
    choices: Mapping[str, Any] | None = None


def targets(say: Language, rules: Rules, sheets: Iterable[Sheet]) -> list[Source]:
    def fields(sheet: Sheet) -> dict[str, object]:
        takes = ", ".join(f"{say.value(kind, 'type')} ×{factor}" for kind, factor in sheet.takes)
        held = {key: getattr(sheet, key) for key in ("armour", "body", "minor", *volley.TARGET_FIELDS)}
        return held | {score_field(rules): sheet.score, "takes": takes}

    return [(sheet.name, fields(sheet)) for sheet in sheets]


def weapons_of(sheets: Iterable[Sheet]) -> list[Source]:
    return [
        (
            " · ".join(filter(None, (sheet.name, weapon.name))),
            {key: getattr(weapon, key) for key in OWN_WEAPON},
        )
        for sheet in sheets
        for weapon in weapons.carried(sheet)
    ]


def places(rules: Rules) -> dict[str, tuple[object, str]]:
    """Where blows can fall: each one's name, and the bodies that have it."""
    found: dict[str, tuple[object, str]] = {}
    for body in dict.fromkeys((HUMAN, *rules.bodies)):
        for key, place in rules.bodies[body].locations.items():
            name, bodies = found.get(key, (place, ""))
            found[key] = name, f"{bodies} {body}".strip()
    return found


def aims(rules: Rules, enemies: Iterable[Sheet]) -> dict[str, object]:
    """The locations that those enemies have; a human's if there are none."""
    bodies = dict.fromkeys(sheet.body for sheet in enemies) or [HUMAN]
    return {key: place for body in bodies for key, place in rules.bodies[body].locations.items()}


def sheet_variables(say: Language, rules: Rules) -> dict[str, Variable]:
    pools, fire = rules.edition == "pools", say.value("fire", "type")
    trunk = [say.value(place) for place in rules.bodies[HUMAN].locations.values() if not place.limb]
    typed = {
        "count": "1..8",
        score_field(rules): "8..18..2" if pools else "40..90..10",
        "skill": "30..90..10",
        "damage": "1d6; 2d6; 2d6+2; 3d6" if pools else "1d10; 2d10; 3d10; 4d10",
        "shield": "0..30..10",
        "aim": "; ".join([say.value(NONE), *trunk]),
        "regenerates": "0..4",
        "takes": f"{fire} 0; {fire} 1; {fire} 2",
        "first_aid": "30..90..20",
    }
    ticked = ("armour", *PIECES, "type", "effect", "body", *TRAIT_SWITCHES)
    return {key: Variable(LABELS[key], values) for key, values in typed.items()} | {
        key: Variable(LABELS[key], choices=varied_choices(rules, key)) for key in ticked
    }


def setting_variables(say: Language, rules: Rules) -> dict[str, Variable]:
    """Not those that a fight has no use for."""
    off = say("lab.page.off")
    typed = {
        "spl_percent": "0; 1; 5",
        "shock_threshold": f"1/2; 1; {off}",
        "suffocation_turns": f"3; {off}",
        "clotting": f"2; 3; 5; {off}",
    }
    return {
        key: Variable(say(f"rule.setting.{key}.label"), typed.get(key, ""), choices)
        for key, _, choices in setting_fields(say, rules)
        if key not in ("movement", "turn_seconds")
    } | {"key": Variable(say("lab.page.any-key"), "3; 4" if rules.edition == "pools" else "1; 2")}
