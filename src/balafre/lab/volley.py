"""The question that `odds` asks: blows of one weapon, back to back, on someone unhurt."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from balafre.base import limits
from balafre.base.names import Named
from balafre.base.numbers import within
from balafre.base.refusal import Refusal
from balafre.lab import budgets, probes
from balafre.rules import health, parsing, sheets
from balafre.rules.aftermath import settle
from balafre.rules.blow import NOWHERE
from balafre.rules.character import Character
from balafre.rules.dice import Dice, parse_dice
from balafre.rules.fields import in_group
from balafre.rules.ruleset.model import Edition, Location, Rules
from balafre.rules.sheets import Recruit
from balafre.rules.terms import DAMAGE_TYPES, FIELDS

_BLOWS = Named(fr="nombre de coups", en="number of blows")
# The numbers of the target's sheet that a volley can meet, beside the score.
TARGET_FIELDS = (*(field.id for field in in_group("defence") if field.kind == "whole"), "resistance")


class Volley(Struct, frozen=True):
    """Without a `skill`, every blow lands. `at` is a location's id, `NOWHERE`, or `None` to roll it."""

    rules: Rules
    target: Character
    damage: Dice
    type: str | None
    skill: int | None
    blows: int
    at: str | None = None
    modifier: int = 0

    @property
    def kind(self) -> str | None:
        return probes.armour_kind(self.type)

    @property
    def places(self) -> dict[str, Location]:
        """Where a blow can land; empty if it has no location."""
        locations = health.body_of(self.rules, self.target).locations
        if self.target.sheet.minor or self.at == NOWHERE:
            return {}
        if self.at:
            return {self.at: replace(locations[self.at], d100=(1, 100))}
        return locations if self.kind else {}

    def lands(self, target: Character) -> float:
        if self.skill is None:
            return 1.0
        return (
            min(max(self.skill + self.modifier - probes.defence(self.rules, target, self.kind), 0), 100) / 100
        )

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


def ask(
    rules: Rules, fields: Mapping[str, Any], blows: int, at: str | None = None, modifier: int | None = None
) -> Volley:
    """`fields` are options of `add`: the attacker's `skill`, `damage` and `type`, and the target's rest."""
    within(_BLOWS, blows, 1, budgets.BLOWS)
    (sheet,) = sheets.recruit(rules, Recruit(name="?", **fields))
    if sheet.damage is None:
        raise Refusal("lab.error.no-damage")
    if modifier and sheet.skill is None:
        raise Refusal("lab.error.modifier-alone")
    within(FIELDS["modifier"], modifier or 0, -limits.MODIFIER, limits.MODIFIER)
    target = settle(rules, Character(sheet))
    aimed = parsing.aim(rules, target, at)
    place = health.body_of(rules, target).at(aimed) if isinstance(aimed, int) else aimed
    volley = Volley(
        rules, target, parse_dice(sheet.damage), sheet.type, sheet.skill, blows, place, modifier or 0
    )
    return volley.against(sheet.armour)
