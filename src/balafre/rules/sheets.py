"""From what a user types to a valid sheet. Commands, rosters and scenarios all come through here."""

from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import asdict, replace

from balafre.base import limits
from balafre.base.names import fold, pick, tidy
from balafre.base.numbers import within
from balafre.base.refusal import Refusal
from balafre.rules.character import Character, Sheet
from balafre.rules.dice import parse_dice
from balafre.rules.ruleset.model import Rules
from balafre.rules.terms import DAMAGE_TYPES, EDITIONS, FIELDS, NONE, SCORES

CLEARABLE = ("armour", "resistance", "perception", "spl", "skill", "damage", "type")
SWITCHES = ("npc", "minor", "hidden")
WORDS = ("name", "armour", "body", "damage", "type")
PERCENTAGES = ("shield", "ced_bonus", "skill")
_SIGNED = (-limits.MODIFIER, limits.MODIFIER)
_BOUNDS = {
    "con": (1, limits.SCORE),
    "ste": (1, limits.SCORE),
    "count": (1, limits.CHARACTERS),
    "spl_modifier": _SIGNED,
    "ced_bonus": _SIGNED,
    "shield": (0, limits.MODIFIER),
    "ca_bonus": (0, limits.MODIFIER),
    "resistance": (1, limits.SCORE),
    "perception": (1, limits.SCORE),
    "spl": (1, limits.SCORE),
    "skill": (0, limits.MODIFIER),
}


class SheetFields(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """The options of `add`; `None` means not given."""

    name: str
    con: int | None = None
    ste: int | None = None
    armour: str | None = None
    body: str | None = None
    npc: bool | None = None
    minor: bool | None = None
    hidden: bool | None = None
    spl_modifier: int | None = None
    shield: int | None = None
    ced_bonus: int | None = None
    ca_bonus: int | None = None
    resistance: int | None = None
    perception: int | None = None
    spl: int | None = None
    skill: int | None = None
    damage: str | None = None
    type: str | None = None


class Recruit(SheetFields, frozen=True, kw_only=True, omit_defaults=True):
    """One sheet, or `count` numbered copies of it."""

    count: int | None = None


Fields = TypeVar("Fields", bound=SheetFields)


def score_field(rules: Rules) -> str:
    return "con" if rules.edition == "pools" else "ste"


def check_field(rules: Rules, field: str, value: Any) -> Any:
    """One field's value as the sheet stores it."""
    if field in ("con", "ste") and field != score_field(rules):
        raise _score_refusal("wrong-score", rules)
    if field in _BOUNDS:
        within(FIELDS[field], value, *_BOUNDS[field])
    match field:
        case "name":
            name = tidy(value, FIELDS["name"], limits.NAME_LENGTH)
            if not fold(name):
                raise Refusal("name-empty")
            return name
        case "armour":
            armour = pick(value, rules.armours | {"none": NONE}, FIELDS["armour"])
            return None if armour == "none" else armour
        case "body":
            return pick(value, rules.bodies, FIELDS["body"])
        case "damage":
            return str(parse_dice(value))
        case "type":
            return pick(value, DAMAGE_TYPES, FIELDS["type"])
    return value


def revise(rules: Rules, sheet: Sheet, fields: SheetFields) -> Sheet:
    """The sheet with every given field but the name changed. A minor is always an NPC."""
    given = {key: getattr(fields, key) for key in SheetFields.__struct_fields__ if key != "name"}
    changes = {
        "score" if key in ("con", "ste") else key: check_field(rules, key, value)
        for key, value in given.items()
        if value is not None
    }
    sheet = replace(sheet, **changes)
    return replace(sheet, npc=True) if sheet.minor else sheet


def spelt_out(rules: Rules, fields: Fields) -> Fields:
    """With ids in place of the words that were typed."""
    typed = {key: getattr(fields, key) for key in ("armour", "body", "damage", "type")}
    ids = {key: check_field(rules, key, word) or "none" for key, word in typed.items() if word is not None}
    return replace(fields, **ids)


def recruit(rules: Rules, fields: Recruit, first: int | None = None) -> list[Sheet]:
    """Several copies are numbered from 1; with `first`, even a lone one is, from there."""
    name = check_field(rules, "name", fields.name)
    sheet = revise(rules, Sheet(name, score=0), fields)
    if not sheet.score:
        raise _score_refusal("score-missing", rules)
    count = 1 if fields.count is None else check_field(rules, "count", fields.count)
    if count == 1 and first is None:
        return [sheet]
    numbers = range(first or 1, (first or 1) + count)
    return [replace(sheet, name=check_field(rules, "name", f"{name} {number}")) for number in numbers]


def as_recruit(rules: Rules, sheet: Sheet) -> Recruit:
    """The fields that would make this sheet again, without those left at their default."""
    blank = asdict(Sheet("", 0))
    fields = {key: value for key, value in asdict(sheet).items() if value != blank[key]}
    fields[score_field(rules)] = fields.pop("score")
    return Recruit(**fields)


def must_fit(rules: Rules, character: Character) -> None:
    """Other rules must still know what the character wears and where they are hurt."""
    sheet, missing = character.sheet, list[str]()
    if sheet.armour and sheet.armour not in rules.armours:
        missing.append(sheet.armour)
    if sheet.body not in rules.bodies:
        missing.append(sheet.body)
    else:
        parts = rules.bodies[sheet.body].locations
        missing += [part for part in (*character.injuries, *character.maimed) if part not in parts]
    if missing:
        raise Refusal("rules-lack", name=character.name, missing=missing)


def is_unusual(rules: Rules, sheet: Sheet) -> bool:
    low, high = rules.health.usual_score
    return not low <= sheet.score <= high


def _score_refusal(code: str, rules: Rules) -> Refusal:
    return Refusal(
        code, edition=EDITIONS[rules.edition], score=SCORES[rules.edition], flag=score_field(rules)
    )
