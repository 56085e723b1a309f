"""What the lab's forms offer to choose from."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from balafre.lab.volley import TARGET_FIELDS
from balafre.rules import weapons
from balafre.rules.blow import NOWHERE
from balafre.rules.character import Sheet, Weapon
from balafre.rules.ruleset.model import HUMAN, Rules
from balafre.rules.sheets import score_field
from balafre.rules.terms import DAMAGE_TYPES, FIELDS, NONE
from balafre.text.language import Language
from balafre.web.forms import setting_fields

DEFENCES = TARGET_FIELDS
FLIGHTS = (25, 50, 75)


class Variable(NamedTuple):
    """Something to vary: its `choices` to tick, or else `values` to start typing from."""

    label: object
    values: str = ""
    choices: dict[str, Any] | None = None


def named(sheets: Iterable[Sheet]) -> list[tuple[str, Sheet]]:
    return [(sheet.name, sheet) for sheet in sheets]


def weapons_of(sheets: Iterable[Sheet]) -> list[tuple[str, Weapon]]:
    held = ((sheet.name, weapon) for sheet in sheets for weapon in weapons.carried(sheet))
    return [(f"{name} · {weapon.name}" if weapon.name else name, weapon) for name, weapon in held]


def places(say: Language, rules: Rules) -> dict[str, tuple[object, str]]:
    """Where blows can be aimed: each one's name, and the bodies that have it."""
    found: dict[str, tuple[object, str]] = {}
    for body in dict.fromkeys((HUMAN, *rules.bodies)):
        for key, place in rules.bodies[body].locations.items():
            name, bodies = found.get(key, (place, ""))
            found[key] = name, f"{bodies} {body}".strip()
    return found | {NOWHERE: (say("lab.report.nowhere"), " ".join(rules.bodies))}


def sheet_variables(rules: Rules) -> dict[str, Variable]:
    pools = rules.edition == "pools"
    typed = {
        "count": "1..8",
        score_field(rules): "8..18..2" if pools else "40..90..10",
        "skill": "30..90..10",
        "damage": "1d6; 2d6; 2d6+2; 3d6" if pools else "1d10; 2d10; 3d10; 4d10",
        "shield": "0..30..10",
    }
    ticked: dict[str, dict[str, Any]] = {
        "armour": {"none": NONE, **rules.armours},
        "type": DAMAGE_TYPES,
        "body": rules.bodies,
    }
    return {key: Variable(FIELDS[key], values) for key, values in typed.items()} | {
        key: Variable(FIELDS[key], choices=choices) for key, choices in ticked.items()
    }


def setting_variables(say: Language, rules: Rules) -> dict[str, Variable]:
    """Not those that a fight has no use for."""
    off = say("lab.page.off")
    typed = {"spl_percent": "0; 1; 5", "shock_threshold": f"1/2; 1; {off}", "suffocation_turns": f"3; {off}"}
    return {
        key: Variable(say(f"rule.setting.{key}.label"), typed.get(key, ""), choices)
        for key, _, choices in setting_fields(say, rules)
        if key not in ("movement", "turn_seconds")
    } | {"key": Variable(say("lab.page.any-key"), "3; 4" if rules.edition == "pools" else "1; 2")}
