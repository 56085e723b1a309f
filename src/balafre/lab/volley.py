"""The question that `odds` asks: blows of one weapon, back to back, on someone unhurt."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from balafre.base.names import Named
from balafre.base.numbers import within
from balafre.base.refusal import Refusal
from balafre.lab import budgets, probes
from balafre.rules import health, sheets
from balafre.rules.aftermath import settle
from balafre.rules.character import Character
from balafre.rules.dice import Dice, parse_dice
from balafre.rules.ruleset.model import Edition, Location, Rules
from balafre.rules.sheets import Recruit
from balafre.rules.terms import DAMAGE_TYPES

_BLOWS = Named(fr="nombre de coups", en="number of blows")


class Volley(Struct, frozen=True):
    """Without a `skill`, every blow lands."""

    rules: Rules
    target: Character
    damage: Dice
    type: str | None
    skill: int | None
    blows: int

    @property
    def kind(self) -> str | None:
        return probes.armour_kind(self.type)

    @property
    def places(self) -> dict[str, Location]:
        """Where a blow can land; empty if it has no location."""
        located = self.kind is not None and not self.target.sheet.minor
        return health.body_of(self.rules, self.target).locations if located else {}

    def lands(self, target: Character) -> float:
        if self.skill is None:
            return 1.0
        return min(max(self.skill - probes.defence(self.rules, target, self.kind), 0), 100) / 100

    def against(self, armour: str | None) -> "Volley":
        target = replace(self.target, sheet=replace(self.target.sheet, armour=armour))
        rolled = self.skill is not None
        if armour and self.type is None and probes.needs_type(self.rules, target, self.damage, rolled=rolled):
            choices = list(DAMAGE_TYPES.values())
            raise Refusal("lab.error.type-needed", armour=self.rules.armours[armour], choices=choices)
        return replace(self, target=target)


def chance_of(place: Location) -> float:
    return (place.d100[1] - place.d100[0] + 1) / 100


def edition_of(fields: Mapping[str, object]) -> Edition:
    return "pools" if fields.get("ste") is None else "wounds"


def ask(rules: Rules, fields: Mapping[str, Any], blows: int) -> Volley:
    """`fields` are options of `add`: the attacker's `skill`, `damage` and `type`, and the target's rest."""
    within(_BLOWS, blows, 1, budgets.BLOWS)
    (sheet,) = sheets.recruit(rules, Recruit(name="?", **fields))
    if sheet.damage is None:
        raise Refusal("lab.error.no-damage")
    target = settle(rules, Character(sheet))
    return Volley(rules, target, parse_dice(sheet.damage), sheet.type, sheet.skill, blows).against(
        sheet.armour
    )
