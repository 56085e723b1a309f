"""From what a user types to a valid sheet. Commands, rosters and scenarios all come through here."""

import re
from collections.abc import Iterable, Mapping
from contextlib import nullcontext
from fractions import Fraction
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import asdict, replace

from balafre.base import limits
from balafre.base.names import Named, fold, pick, tidy
from balafre.base.numbers import encode_fraction, parse_number, within
from balafre.base.refusal import Refusal, located
from balafre.rules.character import BARE, PIECES, SUIT, Character, Sheet, Weapon
from balafre.rules.dice import parse_dice
from balafre.rules.fields import OWN_WEAPON, SHEET_FIELDS, SeenBy
from balafre.rules.ruleset.model import Rules
from balafre.rules.terms import ARMS, DAMAGE_TYPES, EDITIONS, FIELDS, GENDERS, HANDS, NONE, SCORES

# A house rule: scores rolled on a d20 in one edition are rolled on a d100 in the other.
STE_PER_CON = 5

_BLANK = asdict(Sheet("", 0))
CLEARABLE = (
    *(key for key, default in _BLANK.items() if default is None),
    *OWN_WEAPON,
    "takes",
    "regenerates",
)
SWITCHES = tuple(key for key, field in SHEET_FIELDS.items() if field.kind == "switch")
PERCENTAGES = tuple(key for key, field in SHEET_FIELDS.items() if field.percent)


class SheetFields(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """The options of `add`; `None` means not given.

    `weapons` replace the named ones, and the one with no name if they include it. `takes` are merged.
    """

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
    ally: bool | None = None
    encounter: str | None = None
    shield_arm: str | None = None
    gender: str | None = None
    memo: str | None = None
    weapons: tuple[Weapon, ...] | None = None
    bloodless: bool | None = None
    painless: bool | None = None
    relentless: bool | None = None
    takes: dict[str, int | float | str] | None = None
    regenerates: int | None = None
    helmet: str | None = None
    bracers: str | None = None
    greaves: str | None = None
    first_aid: int | None = None


class Recruit(SheetFields, frozen=True, kw_only=True, omit_defaults=True):
    """One sheet, or `count` numbered copies of it."""

    count: int | None = None


Fields = TypeVar("Fields", bound=SheetFields)


def score_field(rules: Rules) -> str:
    return "con" if rules.edition == "pools" else "ste"


def choices(rules: Rules, field: str) -> Mapping[str, Named]:
    """What a field of the kind `choice` may hold."""
    if field in PIECES:
        return {key: row for key, row in rules.armours.items() if not row.layers}
    tables: dict[str, Mapping[str, Named]] = {
        "armour": rules.armours,
        "body": rules.bodies,
        "type": DAMAGE_TYPES,
        "shield_arm": ARMS,
        "gender": GENDERS,
    }
    return tables[field]


def check_field(rules: Rules, field: str, value: Any) -> Any:
    """One field's value as the sheet stores it."""
    if field == "count":
        within(FIELDS[field], value, 1, limits.CHARACTERS)
        return value
    if field in ("con", "ste") and field != score_field(rules):
        raise _score_refusal("wrong-score", rules)
    described = SHEET_FIELDS[field]
    match described.kind:
        case "whole":
            within(described.name, value, *described.bounds)
        case "text" if described.group == "notes":
            return _lines(value, described.name, described.bounds[1]) or None
        case "text":
            text = tidy(value, described.name, described.bounds[1])
            if field == "name" and not fold(text):
                raise Refusal("name-empty")
            return text if fold(text) else None
        case "choice" if field in PIECES:
            chosen = pick(value, {**rules.armours, BARE: NONE}, described.name)
            if chosen != BARE and (layers := rules.armours[chosen].layers):
                rows = [rules.armours[layer] for layer in layers]
                raise Refusal("piece-layers", what=described.name, armour=rules.armours[chosen], choices=rows)
            return chosen
        case "choice":
            nothing = {"none": NONE} if described.takes_none else {}
            chosen = pick(value, {**choices(rules, field), **nothing}, described.name)
            return None if chosen == "none" else chosen
        case "dice":
            return str(parse_dice(value))
        case "weapons":
            return _checked_weapons(rules, value)
        case "factors":
            return _checked_factors(value.items())
    return value


def _checked_factors(typed: Iterable[tuple[str, int | float | str]]) -> dict[str, int | str]:
    """By the type's id, each exact: `2` or `"1/2"`."""
    factors: dict[str, int | str] = {}
    for word, number in typed:
        kind = pick(word, DAMAGE_TYPES, FIELDS["type"])
        if kind in factors:
            raise Refusal("named-twice", name=DAMAGE_TYPES[kind])
        # JSON shows a third as 0.333…, which must read back as a third.
        exact = parse_number(f"{number:.12f}" if isinstance(number, float) else str(number))
        within(FIELDS["factor"], exact, 0, limits.FACTOR)
        factors[kind] = encode_fraction(exact.limit_denominator(1_000))
    return factors


def parse_takes(typed: str) -> dict[str, int | str]:
    """Factors on one line, as in a cell or a field.

    >>> parse_takes("feu ×2, perforant = 0,5; poison 0")
    {'fire': 2, 'piercing': '1/2', 'poison': 0}
    """
    pairs = []
    for part in filter(str.strip, re.split(r"[;\n]|,(?![0-9])|(?<=[0-9½])\s+(?=[^\W\d])", typed)):
        if not (found := re.fullmatch(r"\s*([^\W\d]+)[\s=:×x*]+?(-?[0-9½][0-9.,/]*)\s*", part)):
            raise Refusal("takes-malformed", typed=part.strip())
        pairs.append((found[1], found[2].replace("½", "1/2")))
    return _checked_factors(pairs)


def _lines(typed: str, what: Named, longest: int) -> str:
    """Text that keeps its line breaks, less the empty lines."""
    text = "\n".join(filter(None, (tidy(line, what, longest) for line in typed.splitlines())))
    if len(text) > longest:
        raise Refusal("too-long", what=what, longest=longest)
    return text


def label(typed: str, what: Named) -> str:
    """The name of a weapon, an effect or a check, as it is stored."""
    text = tidy(typed, what, limits.NAME_LENGTH)
    if not fold(text):
        raise Refusal("label-empty", what=what)
    return text


def check_weapon(rules: Rules, weapon: Weapon) -> Weapon:
    """A weapon as the sheet stores it, with ids in place of the words that were typed."""
    name = weapon.name and label(weapon.name, FIELDS["weapon"])
    for field in ("skill", "damage") if name else ():
        if getattr(weapon, field) is None:
            raise Refusal("weapon-needs", weapon=name, what=FIELDS[field])
    with located("at-weapon", weapon=name) if name else nullcontext():
        typed = {field: getattr(weapon, field) for field in OWN_WEAPON}
        numbers = {key: check_field(rules, key, value) for key, value in typed.items() if value is not None}
        effect = pick(weapon.effect or "none", {**rules.effects, "none": NONE}, FIELDS["effect"])
        hands = pick(weapon.hands, HANDS, FIELDS["hands"])
        return Weapon(name, **numbers, hands=hands, effect=None if effect == "none" else effect)


def _checked_weapons(rules: Rules, weapons: tuple[Weapon, ...]) -> tuple[Weapon, ...]:
    if sum(bool(weapon.name) for weapon in weapons) > limits.WEAPONS:
        raise Refusal("too-many-weapons", most=limits.WEAPONS)
    checked: dict[str, Weapon] = {}
    for weapon in (check_weapon(rules, each) for each in weapons):
        if fold(weapon.name) in checked:
            raise Refusal("named-twice", name=weapon.name) if weapon.name else Refusal("nameless-twice")
        checked[fold(weapon.name)] = weapon
    return tuple(sorted(checked.values(), key=lambda weapon: bool(weapon.name)))


def must_have_arms(rules: Rules, sheet: Sheet) -> None:
    """The shield and each weapon need the arms that they name, and each piece a part to cover."""
    body = rules.bodies[sheet.body]
    if sheet.shield_arm and not body.arms(sheet.shield_arm):
        raise Refusal("no-shield-arm", name=sheet.name, body=body, arm=sheet.shield_arm)
    for weapon in sheet.weapons:
        if weapon.hands not in ("either", "none") and not body.arms(weapon.hands):
            held = weapon.name or FIELDS["weapon"]
            raise Refusal("no-such-arm", name=sheet.name, body=body, weapon=held, hands=weapon.hands)
    for slot in PIECES:
        if getattr(sheet, slot) not in (None, BARE) and all(
            body.piece_for(at) != slot for at in body.locations
        ):
            raise Refusal("no-part-for-piece", name=sheet.name, body=body, piece=slot)


def clearable(typed: str) -> str:
    """The field that `--clear` means."""
    return pick(typed, {field: FIELDS[field] for field in CLEARABLE}, FIELDS["field"])


def cleared(sheet: Sheet, fields: Iterable[str]) -> Sheet:
    for field in fields:
        if field in OWN_WEAPON:
            sheet = sheet.with_own_weapon(**{field: None})
        else:
            sheet = replace(sheet, **{field: _BLANK[field]})
    return sheet


def revise(rules: Rules, sheet: Sheet, fields: SheetFields) -> Sheet:
    """The sheet with every given field but the name changed.

    A minor, an ally and a member of an encounter are NPCs. Whoever stops being an NPC stops being the
    last two.
    """
    given = {key: getattr(fields, key) for key in SHEET_FIELDS if key != "name"}
    changes = {
        SHEET_FIELDS[key].attribute: check_field(rules, key, value)
        for key, value in given.items()
        if value is not None
    }
    if "takes" in changes:
        factors = dict(sheet.takes) | {kind: Fraction(each) for kind, each in changes["takes"].items()}
        changes["takes"] = tuple((kind, factors[kind]) for kind in DAMAGE_TYPES if factors.get(kind, 1) != 1)
    listed = (weapon for weapon in changes.get("weapons", ()) if not weapon.name)
    own = asdict(next(listed, sheet.own_weapon)) | {
        key: changes.pop(key) for key in OWN_WEAPON if key in changes
    }
    if fields.npc is False:
        sheet = replace(sheet, ally=False, encounter=None)
    sheet = replace(sheet, **changes).with_own_weapon(**own)
    must_have_arms(rules, sheet)
    return replace(sheet, npc=True) if sheet.minor or sheet.ally or sheet.encounter else sheet


def spelt_out(rules: Rules, fields: Fields) -> Fields:
    """With ids in place of the words that were typed."""
    worded = [key for key, field in SHEET_FIELDS.items() if field.kind not in ("whole", "switch", "text")]
    typed = {key: getattr(fields, key) for key in worded}
    ids = {key: check_field(rules, key, word) or "none" for key, word in typed.items() if word}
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
    own, stored = sheet.own_weapon, asdict(sheet)
    if own == Weapon("", own.skill, own.damage, own.type):
        stored |= {"weapons": sheet.named_weapons} | {key: getattr(own, key) for key in OWN_WEAPON}
    if sheet.takes:
        stored["takes"] = {kind: encode_fraction(factor) for kind, factor in sheet.takes}
    fields = {key: value for key, value in stored.items() if value != _BLANK.get(key)}
    fields[score_field(rules)] = fields.pop("score")
    return Recruit(**fields)


def seen_by(sheet: Sheet, audience: SeenBy) -> Sheet:
    """A blank sheet, filled with only what the table of fields lets that audience see."""
    shown = {field.attribute for field in SHEET_FIELDS.values() if field.is_seen_by(audience)}
    return replace(Sheet("", 0), **{key: getattr(sheet, key) for key in shown.difference(OWN_WEAPON)})


def converted(rules: Rules, fields: Fields) -> Fields:
    """Fields written for the other edition, with their scores brought to this one's scale."""
    scores = {key: getattr(fields, key) for key, field in SHEET_FIELDS.items() if field.on_check_die}
    con, ste = scores.pop("con"), scores.pop("ste")
    scores[score_field(rules)] = con if ste is None else ste
    scaled = {key: _rescaled(rules, score) for key, score in scores.items() if score}
    return replace(fields, **({"con": None, "ste": None} | scaled))


def _rescaled(rules: Rules, score: int) -> int:
    if rules.edition == "pools":
        return max(1, round(score / STE_PER_CON))
    return min(score * STE_PER_CON, limits.SCORE)


def must_fit(rules: Rules, character: Character, was: Rules | None = None) -> None:
    """Other rules must still know what the character wears and where they are hurt, as `was` named it."""
    sheet, missing = character.sheet, list[object]()
    for slot in (SUIT, *PIECES):
        if (row := getattr(sheet, slot)) not in (None, BARE) and row not in choices(rules, slot):
            missing.append(was.armours[row] if was else row)
    for effect in dict.fromkeys(weapon.effect for weapon in sheet.weapons):
        if effect and effect not in rules.effects:
            missing.append(was.effects[effect] if was else effect)
    if sheet.body not in rules.bodies:
        missing.append(was.bodies[sheet.body] if was else sheet.body)
    else:
        parts, names = rules.bodies[sheet.body].locations, was.bodies[sheet.body].locations if was else {}
        hurt = dict.fromkeys((*character.injuries, *character.maimed))
        missing += [names.get(part, part) for part in hurt if part not in parts]
    if missing:
        raise Refusal("rules-lack", name=character.name, missing=missing)
    must_have_arms(rules, sheet)


def is_unusual(rules: Rules, sheet: Sheet) -> bool:
    low, high = rules.health.usual_score
    return not low <= sheet.score <= high


def _score_refusal(code: str, rules: Rules) -> Refusal:
    return Refusal(
        code, edition=EDITIONS[rules.edition], score=SCORES[rules.edition], flag=score_field(rules)
    )
