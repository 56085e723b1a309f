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
from balafre.rules import armour, attack, creatures, health, parsing, sheets
from balafre.rules.aftermath import settle
from balafre.rules.blow import NOWHERE, Blow
from balafre.rules.character import PIECES, SUIT, Character, Slot
from balafre.rules.dice import Dice
from balafre.rules.fields import in_group
from balafre.rules.ruleset.model import Edition, Location, Rules
from balafre.rules.sheets import Recruit
from balafre.rules.terms import FIELDS

_NAMELESS, _TARGET = "?", Named(fr="la cible", en="the target")
_BLOWS = Named(fr="nombre de coups", en="number of blows")
# What a volley can meet on the target's sheet, beside the score, the body and the suit.
DEFENCES = (*(field.id for field in in_group("defence") if field.kind == "whole"), "resistance")
TRAITS = tuple(field.id for field in in_group("traits"))
TARGET_FIELDS = (*PIECES, *DEFENCES, *TRAITS)


class Volley(Struct, frozen=True):
    """Without a `skill`, every blow lands. `at` is a location's id, `NOWHERE`, or `None` to roll it.

    If it is `aimed`, that location costs skill.
    """

    rules: Rules
    target: Character
    damage: Dice
    type: str | None
    skill: int | None
    blows: int
    at: str | None = None
    modifier: int = 0
    aimed: bool = False

    @property
    def blow(self) -> Blow:
        return Blow(self.damage, self.type, self.at, aimed=self.aimed)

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

    def slot_at(self, location: str | None) -> Slot:
        """What a blow meets there. One that skips armour meets no piece."""
        return armour.slot_at(self.rules, self.target, location) if self.kind else SUIT

    def lands(self, target: Character, slot: Slot) -> float:
        if self.skill is None:
            return 1.0
        return min(max(self.full_skill - probes.defence(self.rules, target, self.kind, slot), 0), 100) / 100

    @property
    def full_skill(self) -> int:
        return (self.skill or 0) + self.modifier - attack.aim_cost(self.rules, self.target, self.blow)

    def taken(self, points: int) -> int:
        """Of so many that got through the armour."""
        return creatures.taken(self.target.sheet, self.type, points)

    def against(self, suit: str | None) -> "Volley":
        target = replace(self.target, sheet=replace(self.target.sheet, armour=suit))
        if refusal := probes.needs_type(self.rules, target, self.blow, rolled=self.skill is not None):
            code = "lab.error.type-needed" if "armour" in refusal.values else "lab.error.type-taken"
            raise Refusal(code, **refusal.values)
        return replace(self, target=target)


def chance_of(place: Location) -> float:
    return (place.d100[1] - place.d100[0] + 1) / 100


def edition_of(fields: Mapping[str, object]) -> Edition:
    return "pools" if fields.get("ste") is None else "wounds"


def ask(
    rules: Rules,
    fields: Mapping[str, Any],
    blows: int,
    at: str | None = None,
    modifier: int | None = None,
    aim: str | None = None,
) -> Volley:
    """`fields` are options of `add`: the attacker's `skill`, `damage` and `type`, and the target's rest."""
    within(_BLOWS, blows, 1, budgets.BLOWS)
    try:
        return _volley(rules, fields, blows, at, modifier, aim)
    except Refusal as refusal:
        if refusal.values.get("name") == _NAMELESS:
            refusal.values["name"] = _TARGET
        raise


def _volley(
    rules: Rules, fields: Mapping[str, Any], blows: int, at: str | None, modifier: int | None, aim: str | None
) -> Volley:
    (sheet,) = sheets.recruit(rules, Recruit(name=_NAMELESS, **fields))
    if sheet.damage is None:
        raise Refusal("lab.error.no-damage")
    if modifier and sheet.skill is None:
        raise Refusal("lab.error.modifier-alone")
    if aim is not None and at is None and sheet.skill is None:
        raise Refusal("lab.error.aim-alone")
    within(FIELDS["modifier"], modifier or 0, -limits.MODIFIER, limits.MODIFIER)
    target = settle(rules, Character(sheet))
    blow = parsing.blow(rules, target, sheet.damage, sheet.type, at, aim=aim)
    place = health.body_of(rules, target).at(blow.at) if isinstance(blow.at, int) else blow.at
    volley = Volley(
        rules, target, blow.damage, blow.type, sheet.skill, blows, place, modifier or 0, blow.aimed
    )
    return volley.against(sheet.armour)
